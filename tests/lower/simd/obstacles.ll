; RUN: --verbose

;--- a named barrier needs fibers
; CHECK: runs on fibers: it uses a named barrier
; CHECK-NOT: @simd.k(
declare i32 @cushim_named_barrier(i32, i32, i32)
define ptx_kernel void @k(ptr %b) {
  %x = call i32 @x()
  %v = call i32 @cushim_named_barrier(i32 1, i32 64, i32 0)
  call void @put(ptr %b, i32 %x, i32 %v)
  ret void
}

;--- so does a vector within a struct
; CHECK: runs on fibers: it computes with a vector type
define ptx_kernel void @k(ptr %b) {
  %x = call i32 @x()
  store {i32, <2 x float>} zeroinitializer, ptr %b
  ret void
}

;--- the block's barrier does not
; CHECK-NOT: runs on fibers
; CHECK: @simd.k(
define ptx_kernel void @k(ptr %b) {
  %x = call i32 @x()
  call void @cushim_barrier()
  call void @put(ptr %b, i32 %x, i32 %x)
  ret void
}
