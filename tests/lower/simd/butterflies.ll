; RUN: --run=%simd..specialise_butterflies

;--- an xor with a common distance is copied for each small one
; CHECK: specialise_butterflies: changed
; CHECK: switch i32
; CHECK-NEXT: i32 1, label
; CHECK: i32 16, label
; CHECK-NEXT: ]
define ptx_kernel void @k(ptr %a, ptr %b, i32 %d) {
  %x = call i32 @x()
  %i = xor i32 %x, %d
  %v = call i32 @get(ptr %a, i32 %i)
  call void @put(ptr %b, i32 %x, i32 %v)
  ret void
}

;--- a shuffle by a power of two is copied for each small exponent
; CHECK: switch i32
; CHECK-NEXT: i32 0, label
; CHECK: i32 4, label
; CHECK-NEXT: ]
define ptx_kernel void @k(ptr %b, i32 %n) {
  %x = call i32 @x()
  %d = shl i32 1, %n
  %i = xor i32 %x, %d
  %v = call i32 @cushim_warp_shuffle(i32 -1, i32 %x, i32 %i)
  call void @put(ptr %b, i32 %x, i32 %v)
  ret void
}

;--- a run-time stride is not copied
; CHECK: specialise_butterflies: unchanged
define ptx_kernel void @k(ptr %a, ptr %b, i32 %d) {
  %x = call i32 @x()
  %i = mul i32 %x, %d
  %v = call i32 @get(ptr %a, i32 %i)
  call void @put(ptr %b, i32 %x, i32 %v)
  ret void
}

;--- a distance that differs between lanes is not copied
; CHECK: specialise_butterflies: unchanged
define ptx_kernel void @k(ptr %a, ptr %b) {
  %x = call i32 @x()
  %d = call i32 @get(ptr %a, i32 %x)
  %i = xor i32 %x, %d
  %v = call i32 @get(ptr %a, i32 %i)
  call void @put(ptr %b, i32 %x, i32 %v)
  ret void
}
