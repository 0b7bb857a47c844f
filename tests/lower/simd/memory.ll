;--- consecutive elements are one vector
; CHECK-NOT: gather
; CHECK: load <32 x i32>
; CHECK: store <32 x i32>
; CHECK-NOT: gather
define ptx_kernel void @k(ptr %a, ptr %b) {
  %x = call i32 @x()
  %v = call i32 @get(ptr %a, i32 %x)
  call void @put(ptr %b, i32 %x, i32 %v)
  ret void
}

;--- a small stride reads the gaps too
; CHECK: load <63 x i32>
; CHECK-NEXT: shufflevector {{.*}} <i32 0, i32 2, i32 4,
define ptx_kernel void @k(ptr %a, ptr %b) {
  %x = call i32 @x()
  %i = shl i32 %x, 1
  %v = call i32 @get(ptr %a, i32 %i)
  call void @put(ptr %b, i32 %x, i32 %v)
  ret void
}

;--- a store never writes the gaps in global memory
; CHECK: @simd.k(
; CHECK-NOT: store <{{[0-9]+}} x i32> {{.*}}, align 1
; CHECK: store i32 77
define ptx_kernel void @k(ptr %b) {
  %x = call i32 @x()
  %i = shl i32 %x, 1
  call void @put(ptr %b, i32 %i, i32 77)
  ret void
}

;--- a large stride is gathered
; CHECK: call <32 x i32> @llvm.masked.gather
define ptx_kernel void @k(ptr %a, ptr %b) {
  %x = call i32 @x()
  %i = shl i32 %x, 4
  %v = call i32 @get(ptr %a, i32 %i)
  call void @put(ptr %b, i32 %x, i32 %v)
  ret void
}

;--- an unknown stride is guessed and tested
; CHECK: icmp ne <32 x i32>
; CHECK: load <32 x i32>
; CHECK: call <32 x i32> @llvm.masked.gather
define ptx_kernel void @k(ptr %a, ptr %b, i32 %n) {
  %x = call i32 @x()
  %i = or i32 %x, %n
  %v = call i32 @get(ptr %a, i32 %i)
  call void @put(ptr %b, i32 %x, i32 %v)
  ret void
}

;--- a choice between two arrays keeps both strides
; CHECK-NOT: gather
; CHECK: call <32 x i32> @llvm.masked.load
; CHECK-NOT: gather
define ptx_kernel void @k(ptr %a, ptr %b, ptr %other) {
  %x = call i32 @x()
  %c = icmp ult i32 %x, 20
  %p = call ptr @at(ptr %a, i32 %x)
  %back = sub i32 63, %x
  %q = call ptr @at(ptr %other, i32 %back)
  %chosen = select i1 %c, ptr %p, ptr %q
  %v = load i32, ptr %chosen
  call void @put(ptr %b, i32 %x, i32 %v)
  ret void
}

;--- AVX-512 shifts a row of shared memory out of whole cache lines
; RUN: --cpu=x86-64-v4 --features=+avx,+avx2,+avx512f
; CHECK-COUNT-3: load <16 x i32>
; CHECK-COUNT-2: shufflevector {{.*}} <i32 3, i32 4, i32 5,
define ptx_kernel void @k(ptr %b) {
  %x = call i32 @x()
  %shared = call ptr @cushim_dynamic_shared()
  %i = add nsw i32 %x, 19
  %v = call i32 @get(ptr %shared, i32 %i)
  call void @put(ptr %b, i32 %x, i32 %v)
  ret void
}

;--- and masks it only next to the guard
; RUN: --cpu=x86-64-v4 --features=+avx,+avx2,+avx512f
; CHECK: load <32 x i32>
; CHECK: call <32 x i32> @llvm.masked.load
define ptx_kernel void @k(ptr %b) {
entry:
  %x = call i32 @x()
  %is_last = icmp ugt i32 %x, 60
  br i1 %is_last, label %last, label %done
last:
  %shared = call ptr @cushim_dynamic_shared()
  %v = call i32 @get(ptr %shared, i32 %x)
  store i32 %v, ptr %b
  br label %done
done:
  ret void
}

;--- a row whose lanes share an address stores once
; RUN: --block=16,4
; CHECK-LABEL: @simd.k(
; CHECK-COUNT-2: store i32 77
; CHECK-NOT: store i32 77
define ptx_kernel void @k(ptr %b) {
  %y = call i32 @cushim_read_register(i32 1)
  call void @put(ptr %b, i32 %y, i32 77)
  ret void
}
