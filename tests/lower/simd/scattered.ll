@constants = internal constant [4 x i32] [i32 2, i32 3, i32 5, i32 7]
@variables = global [4 x i32] zeroinitializer

;--- a loaded index is gathered, with 32-bit indices and no guess
; CHECK: @simd.k(
; CHECK-NOT: icmp ne <32 x i32>
; CHECK: [[POINTERS:%[^ ]+]] = getelementptr [4 x i8], ptr %{{.*}}, <32 x i32>
; CHECK: call <32 x i32> @llvm.masked.gather{{.*}} [[POINTERS]],
define ptx_kernel void @k(ptr %a, ptr %b) {
  %x = call i32 @x()
  %i = call i32 @get(ptr %a, i32 %x)
  %v = call i32 @get(ptr %a, i32 %i)
  call void @put(ptr %b, i32 %x, i32 %v)
  ret void
}

;--- AVX-512 scatters
; RUN: --cpu=x86-64-v4 --features=+avx,+avx2,+avx512f
; CHECK: call void @llvm.masked.scatter
define ptx_kernel void @k(ptr %a, ptr %b) {
  %x = call i32 @x()
  %i = call i32 @get(ptr %a, i32 %x)
  call void @put(ptr %b, i32 %i, i32 77)
  ret void
}

;--- but not on Zen
; RUN: --cpu=znver4 --features=+avx,+avx2,+avx512f
; CHECK-NOT: scatter
define ptx_kernel void @k(ptr %a, ptr %b) {
  %x = call i32 @x()
  %i = call i32 @get(ptr %a, i32 %x)
  call void @put(ptr %b, i32 %i, i32 77)
  ret void
}

;--- AVX2 stores lane by lane, unrolled
; CHECK: @simd.k(
; CHECK-COUNT-4: store i32 77
; CHECK-NOT: {{scatter|store i32 77}}
define ptx_kernel void @k(ptr %a, ptr %b) {
  %x = call i32 @x()
  %i = call i32 @get(ptr %a, i32 %x)
  call void @put(ptr %b, i32 %i, i32 77)
  ret void
}

;--- a constant table is read without a gather
; CHECK-COUNT-64: load volatile i32
; CHECK-NOT: gather
define ptx_kernel void @k(ptr %a, ptr %b) {
  %x = call i32 @x()
  %i = call i32 @get(ptr %a, i32 %x)
  %wide = zext i32 %i to i64
  %p = getelementptr i32, ptr @constants, i64 %wide
  %v = load i32, ptr %p
  call void @put(ptr %b, i32 %x, i32 %v)
  ret void
}

;--- a table that may change is gathered
; CHECK: call <32 x i32> @llvm.masked.gather
define ptx_kernel void @k(ptr %a, ptr %b) {
  %x = call i32 @x()
  %i = call i32 @get(ptr %a, i32 %x)
  %wide = zext i32 %i to i64
  %p = getelementptr i32, ptr @variables, i64 %wide
  %v = load i32, ptr %p
  call void @put(ptr %b, i32 %x, i32 %v)
  ret void
}
