;--- a warp's number is uniform
; CHECK: @simd.k(
; CHECK-NOT: {{gather|load <}}
; CHECK: store <32 x i32>
define ptx_kernel void @k(ptr %a, ptr %b) {
  %x = call i32 @x()
  %i = lshr i32 %x, 5
  %v = call i32 @get(ptr %a, i32 %i)
  call void @put(ptr %b, i32 %x, i32 %v)
  ret void
}

;--- after an unknown offset it varies
; CHECK: call <32 x i32> @llvm.masked.gather
define ptx_kernel void @k(ptr %a, ptr %b, i32 %n) {
  %x = call i32 @x()
  %moved = add i32 %x, %n
  %i = lshr i32 %moved, 5
  %v = call i32 @get(ptr %a, i32 %i)
  call void @put(ptr %b, i32 %x, i32 %v)
  ret void
}

;--- the join of a uniform branch is uniform
; CHECK: @simd.k(
; CHECK-NOT: mul <32 x i32>
; CHECK: mul i32 {{.*}}, 77
define ptx_kernel void @k(ptr %a, ptr %b) {
entry:
  %x = call i32 @x()
  %c = icmp ult i32 %x, 32
  %first = load volatile i32, ptr %a
  br i1 %c, label %then, label %join
then:
  %other = load volatile i32, ptr %a
  br label %join
join:
  %phi = phi i32 [%other, %then], [%first, %entry]
  %v = mul i32 %phi, 77
  store i32 %v, ptr %b
  ret void
}

;--- the join of a divergent branch varies
; CHECK: mul <32 x i32> {{.*}}i32 77
define ptx_kernel void @k(ptr %a, ptr %b) {
entry:
  %x = call i32 @x()
  %c = icmp ult i32 %x, 20
  %first = load volatile i32, ptr %a
  br i1 %c, label %then, label %join
then:
  %other = load volatile i32, ptr %a
  br label %join
join:
  %phi = phi i32 [%other, %then], [%first, %entry]
  %v = mul i32 %phi, 77
  store i32 %v, ptr %b
  ret void
}

;--- a counter is uniform within a divergent loop, and varies after it
; CHECK: @simd.k(
; CHECK-DAG: mul i32 {{.*}}, 55
; CHECK-DAG: mul <32 x i32> {{.*}}i32 77
define ptx_kernel void @k(ptr %a, ptr %b) {
entry:
  %x = call i32 @x()
  br label %loop
loop:
  %j = phi i32 [0, %entry], [%next, %loop]
  %inside = mul i32 %j, 55
  store volatile i32 %inside, ptr %a
  %next = add i32 %j, 1
  %more = icmp ult i32 %next, %x
  br i1 %more, label %loop, label %done
done:
  %v = mul i32 %j, 77
  call void @put(ptr %b, i32 %x, i32 %v)
  ret void
}
