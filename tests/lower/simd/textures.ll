declare { i32, i32, i32, i32 } @cushim.texture(i64, i32, i32, i32, i32, i32, i32, i32, i32)

;--- a warp makes one call, with the operands that are not 0, for the channels that it uses
; CHECK: @simd.k(
; CHECK: call void @cushim_texture_read_warp(ptr {{.*}}, i32 3, i32 0, i32 2, i32 2)
define ptx_kernel void @k(i64 %object, ptr %b) {
  %x = call i32 @x()
  %texel = call { i32, i32, i32, i32 } @cushim.texture(i64 %object, i32 0, i32 2, i32 %x, i32 7, i32 0, i32 0, i32 0, i32 0)
  %v = extractvalue { i32, i32, i32, i32 } %texel, 1
  call void @put(ptr %b, i32 %x, i32 %v)
  ret void
}

;--- objects that may differ are all handed over
; CHECK: @simd.k(
; CHECK: store <32 x i64>
; CHECK: call void @cushim_texture_read_warp(ptr {{.*}}, i32 65, i32 0, i32 1, i32 1)
define ptx_kernel void @k(ptr %a, ptr %b) {
  %x = call i32 @x()
  %number = call i32 @get(ptr %a, i32 %x)
  %object = zext i32 %number to i64
  %texel = call { i32, i32, i32, i32 } @cushim.texture(i64 %object, i32 0, i32 1, i32 %x, i32 0, i32 0, i32 0, i32 0, i32 0)
  %v = extractvalue { i32, i32, i32, i32 } %texel, 0
  call void @put(ptr %b, i32 %x, i32 %v)
  ret void
}
