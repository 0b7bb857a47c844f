; By default a case goes as far as its widened code, before LLVM simplifies that, for blocks of 64 threads on AVX2.
; RUN: --run=%simd..delete_regions --block=64 --target=x86_64-linux-gnu --cpu=x86-64-v3 --features=+avx,+avx2

declare i32 @cushim_read_register(i32)
declare ptr @cushim_dynamic_shared()
declare void @cushim_barrier() convergent
declare i32 @cushim_warp_shuffle(i32, i32, i32) convergent
declare i32 @cushim_warp_ballot(i32, i32) convergent
declare void @cushim_spin() convergent

define internal i32 @x() {
  %x = call i32 @cushim_read_register(i32 0)
  ret i32 %x
}

; &array[index], for elements of four bytes.
define internal ptr @at(ptr %array, i32 %index) {
  %wide = sext i32 %index to i64
  %at = getelementptr i32, ptr %array, i64 %wide
  ret ptr %at
}

define internal i32 @get(ptr %array, i32 %index) {
  %at = call ptr @at(ptr %array, i32 %index)
  %value = load i32, ptr %at
  ret i32 %value
}

define internal void @put(ptr %array, i32 %index, i32 %value) {
  %at = call ptr @at(ptr %array, i32 %index)
  store i32 %value, ptr %at
  ret void
}
