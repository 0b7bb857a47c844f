; RUN: --run=%simd..tidy_reshaped

;--- a spin ends a piece
; CHECK: call void @cushim.yield(i32 1)
; CHECK-NOT: yielded_lanes
; CHECK: define
; CHECK-NOT: {{call void @cushim_spin|yielded_lanes}}
define ptx_kernel void @k(ptr %a, ptr %b) {
  %x = call i32 @x()
  br label %poll
poll:
  call void @cushim_spin()
  %own = call ptr @at(ptr %a, i32 %x)
  %flag = load volatile i32, ptr %own
  %unset = icmp slt i32 %flag, 1
  br i1 %unset, label %poll, label %done
done:
  call void @put(ptr %b, i32 %x, i32 %flag)
  ret void
}

;--- a collective after a spin waits for the lanes that yielded
; CHECK: call i32 @cushim.yielded_lanes()
define ptx_kernel void @k(ptr %a, ptr %b) {
  %x = call i32 @x()
  br label %poll
poll:
  call void @cushim_spin()
  %own = call ptr @at(ptr %a, i32 %x)
  %flag = load volatile i32, ptr %own
  %unset = icmp slt i32 %flag, 1
  br i1 %unset, label %poll, label %done
done:
  call void @put(ptr %a, i32 %x, i32 0)
  %v = call i32 @cushim_warp_ballot(i32 -1, i32 %flag)
  call void @put(ptr %b, i32 %x, i32 %v)
  ret void
}

;--- a region without a spin stays whole
; CHECK: cut_at_spins: unchanged
define ptx_kernel void @k(ptr %b) {
  %x = call i32 @x()
  %v = call i32 @cushim_warp_ballot(i32 -1, i32 %x)
  call void @put(ptr %b, i32 %x, i32 %v)
  ret void
}
