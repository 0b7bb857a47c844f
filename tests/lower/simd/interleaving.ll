; RUN: --run=%simd..build_block_entry

define internal void @grid_stride_fill(ptr %a, i32 %n) {
entry:
  %x = call i32 @x()
  %blocks = call i32 @cushim_read_register(i32 11)
  %step = shl i32 %blocks, 6
  br label %loop
loop:
  %i = phi i32 [%x, %entry], [%next, %loop]
  call void @put(ptr %a, i32 %i, i32 77)
  %next = add nsw i32 %i, %step
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

;--- warps take turns in a grid-stride loop
; CHECK: call void @cushim.switch_warp(
define ptx_kernel void @k(ptr %a, i32 %n) {
  call void @grid_stride_fill(ptr %a, i32 %n)
  ret void
}

;--- not if a sum of floats would show it
; CHECK-NOT: switch_warp
define ptx_kernel void @k(ptr %a, ptr %sum, i32 %n) {
  call void @grid_stride_fill(ptr %a, i32 %n)
  %old = atomicrmw fadd ptr %sum, float 1.0 monotonic
  ret void
}

;--- nor in a block of one warp
; RUN: --block=32
; CHECK-NOT: switch_warp
define ptx_kernel void @k(ptr %a, i32 %n) {
  call void @grid_stride_fill(ptr %a, i32 %n)
  ret void
}

;--- they do where each round waits for the last
; RUN: --cpu=x86-64-v4 --features=+avx,+avx2,+avx512f
; CHECK: call void @cushim.switch_warp(
define ptx_kernel void @k(ptr %a, i32 %n) {
entry:
  %x = call i32 @x()
  %rate = sitofp i32 %x to float
  br label %loop
loop:
  %round = phi i32 [0, %entry], [%next, %loop]
  %value = phi float [0.5, %entry], [%product, %loop]
  %rest = fsub float 1.0, %value
  %share = fmul float %value, %rest
  %product = fmul float %share, %rate
  %next = add nuw nsw i32 %round, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  %bits = bitcast float %product to i32
  call void @put(ptr %a, i32 %x, i32 %bits)
  ret void
}
