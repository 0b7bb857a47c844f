;--- what the first thread does between two barriers is left to the first warp
; CHECK: store volatile
; CHECK-NOT: icmp ult i32 %{{[0-9]+}}, 2{{$}}
; CHECK: icmp ult i32 %{{[0-9]+}}, 1{{$}}
define ptx_kernel void @k(ptr %flag) {
  %x = call i32 @x()
  call void @cushim_barrier()
  %is_first = icmp eq i32 %x, 0
  br i1 %is_first, label %first, label %all
first:
  store volatile i32 1, ptr %flag
  br label %all
all:
  call void @cushim_barrier()
  ret void
}

;--- a store of the other threads needs all warps
; CHECK: store volatile
; CHECK: icmp ult i32 %{{[0-9]+}}, 2{{$}}
define ptx_kernel void @k(ptr %flag) {
  %x = call i32 @x()
  call void @cushim_barrier()
  %is_first = icmp eq i32 %x, 0
  br i1 %is_first, label %all, label %others
others:
  store volatile i32 1, ptr %flag
  br label %all
all:
  call void @cushim_barrier()
  ret void
}
