define ptx_kernel void @k(ptr %a) {
  %x = call i32 @x()
  %y = call i32 @cushim_read_register(i32 1)
  %row = mul nsw i32 %y, 1000
  %i = add nsw i32 %row, %x
  call void @put(ptr %a, i32 %i, i32 %x)
  ret void
}

;--- a wide block has one row in a warp
; RUN: --block=64,2,1
; CHECK: store <32 x i32>
; CHECK-NOT: define

;--- a narrow block has a vector for each row
; RUN: --block=16,16,1
; CHECK-COUNT-2: store <16 x i32>
; CHECK-NOT: define

;--- rows of an odd width are padded
; RUN: --block=10,10,1
; CHECK-COUNT-2: masked.store.v16i32
; CHECK-NOT: define

;--- unknown sizes get the usual widths, padded rows and a fallback
; RUN: --block=0,0,0
; CHECK: store <32 x i32>
; CHECK: define {{.*}} @simd.k
; CHECK: store <16 x i32>
; CHECK: define {{.*}} @simd.k
; CHECK: store <8 x i32>
; CHECK: define {{.*}} @simd.k
; CHECK: masked.store.v32i32
; CHECK: define {{.*}} @simd.k
; CHECK-NOT: define
