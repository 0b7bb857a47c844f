; RUN: --run=%simd..place_locals

;--- an array of words is interleaved
; CHECK: @cushim.local(i32 0, i32 4)
; CHECK: getelementptr [128 x i8]
define ptx_kernel void @k(ptr %b, i32 %n) {
  %x = call i32 @x()
  %array = alloca [8 x i32]
  call void @put(ptr %array, i32 %n, i32 %x)
  %v = call i32 @get(ptr %array, i32 %x)
  call void @put(ptr %b, i32 %x, i32 %v)
  ret void
}

;--- one that is also read by bytes is too, by words
; CHECK-LABEL: @simd.body(
; CHECK: @cushim.local(i32 0, i32 4)
; CHECK-NOT: load i8
; CHECK: lshr i32
define ptx_kernel void @k(ptr %b, i32 %n) {
  %x = call i32 @x()
  %array = alloca [8 x i32]
  call void @put(ptr %array, i32 %n, i32 %x)
  %p = getelementptr i8, ptr %array, i32 %x
  %byte = load i8, ptr %p
  %v = zext i8 %byte to i32
  call void @put(ptr %b, i32 %x, i32 %v)
  ret void
}

;--- one with a word that may lie across two is not
; CHECK: @cushim.local(i32 0, i32 32)
define ptx_kernel void @k(ptr %b, i32 %n) {
  %x = call i32 @x()
  %array = alloca [8 x i32]
  call void @put(ptr %array, i32 %n, i32 %x)
  %p = getelementptr i8, ptr %array, i32 %x
  %v = load i32, ptr %p, align 1
  call void @put(ptr %b, i32 %x, i32 %v)
  ret void
}

;--- a long fill becomes a loop, so that its array can be
; CHECK-LABEL: @simd.body(
; CHECK: @cushim.local(i32 0, i32 4)
; CHECK-NOT: call void @llvm.memset
; CHECK: store i32 16843009
declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)
define ptx_kernel void @k(ptr %b, i32 %n) {
  %x = call i32 @x()
  %array = alloca [100 x i32]
  call void @llvm.memset.p0.i64(ptr align 4 %array, i8 1, i64 400, i1 false)
  call void @put(ptr %array, i32 %n, i32 %x)
  %v = call i32 @get(ptr %array, i32 %x)
  call void @put(ptr %b, i32 %x, i32 %v)
  ret void
}
