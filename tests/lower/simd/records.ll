;--- neighbours at a loaded index move as one record
; CHECK-NOT: gather
; CHECK: call void @llvm.memcpy{{.*}} i64 8,
; CHECK-NOT: gather
define ptx_kernel void @k(ptr %a, ptr %b) {
  %x = call i32 @x()
  %i = call i32 @get(ptr %a, i32 %x)
  %p = call ptr @at(ptr %a, i32 %i)
  %q = getelementptr i8, ptr %p, i64 4
  %first = load i32, ptr %p
  %second = load i32, ptr %q
  %v = add i32 %first, %second
  call void @put(ptr %b, i32 %x, i32 %v)
  ret void
}

;--- elements with a gap between them do not
; CHECK-NOT: memcpy
; CHECK-COUNT-2: call <32 x i32> @llvm.masked.gather
define ptx_kernel void @k(ptr %a, ptr %b) {
  %x = call i32 @x()
  %i = call i32 @get(ptr %a, i32 %x)
  %p = call ptr @at(ptr %a, i32 %i)
  %q = getelementptr i8, ptr %p, i64 8
  %first = load i32, ptr %p
  %second = load i32, ptr %q
  %v = add i32 %first, %second
  call void @put(ptr %b, i32 %x, i32 %v)
  ret void
}

;--- nor do loads with a store between them
; CHECK-NOT: memcpy
; CHECK-COUNT-2: call <32 x i32> @llvm.masked.gather
define ptx_kernel void @k(ptr %a, ptr %b) {
  %x = call i32 @x()
  %i = call i32 @get(ptr %a, i32 %x)
  %p = call ptr @at(ptr %a, i32 %i)
  %q = getelementptr i8, ptr %p, i64 4
  %first = load i32, ptr %p
  call void @put(ptr %b, i32 %x, i32 %first)
  %second = load i32, ptr %q
  call void @put(ptr %b, i32 %x, i32 %second)
  ret void
}

;--- records side by side are transposed in place
; CHECK-NOT: memcpy
; CHECK-COUNT-16: load <4 x i32>
; CHECK-NOT: memcpy
define ptx_kernel void @k(ptr %a, ptr %b) {
  %x = call i32 @x()
  %i = shl i32 %x, 1
  %p = call ptr @at(ptr %a, i32 %i)
  %q = getelementptr i8, ptr %p, i64 4
  %first = load i32, ptr %p
  %second = load i32, ptr %q
  %v = add i32 %first, %second
  call void @put(ptr %b, i32 %x, i32 %v)
  ret void
}

;--- records of a whole chunk are loaded from where they lie
; CHECK-NOT: memcpy
; CHECK-COUNT-32: load <2 x i64>
; CHECK-NOT: memcpy
define ptx_kernel void @k(ptr %a, ptr %b) {
  %x = call i32 @x()
  %i = call i32 @get(ptr %a, i32 %x)
  %p = call ptr @at(ptr %a, i32 %i)
  %q = getelementptr i8, ptr %p, i64 8
  %first = load i64, ptr %p
  %second = load i64, ptr %q
  %sum = add i64 %first, %second
  %v = trunc i64 %sum to i32
  call void @put(ptr %b, i32 %x, i32 %v)
  ret void
}
