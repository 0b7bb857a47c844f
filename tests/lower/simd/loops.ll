; RUN: --run=%simd..reshape_loops

;--- reading a row for each lane is unrolled
; CHECK: reshape_loops: changed
; CHECK-NOT: @cushim.loop
; CHECK: !"llvm.loop.unroll.count", i32 4
define ptx_kernel void @k(ptr %a, ptr %b, i32 %n) {
entry:
  %x = call i32 @x()
  %row = mul nsw i32 %x, %n
  br label %loop
loop:
  %j = phi i32 [0, %entry], [%next, %loop]
  %sum = phi float [0.0, %entry], [%added, %loop]
  %i = add nsw i32 %row, %j
  %v = call i32 @get(ptr %a, i32 %i)
  %real = bitcast i32 %v to float
  %added = fadd float %sum, %real
  %next = add nuw nsw i32 %j, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  store float %added, ptr %b
  ret void
}

;--- writing a row for each lane is outlined
; CHECK: call {{.*}} @cushim.loop(
; CHECK: define {{.*}} @cushim.loop(
; CHECK: store i32
define ptx_kernel void @k(ptr %a, ptr %b, i32 %n) {
entry:
  %x = call i32 @x()
  %row = mul nsw i32 %x, %n
  br label %loop
loop:
  %j = phi i32 [0, %entry], [%next, %loop]
  %i = add nsw i32 %row, %j
  %v = call i32 @get(ptr %a, i32 %i)
  call void @put(ptr %b, i32 %i, i32 %v)
  %next = add nuw nsw i32 %j, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

;--- its pointers are guarded once, and only if they are suspect in each round
; RUN: --run=%simd..delete_regions,build_finders,guard_accesses
; CHECK-LABEL: define {{.*}} @cushim.loop(
; CHECK: call void @cushim_guard_access
; CHECK-LABEL: define {{.*}} @simd.k(
; CHECK: call {{.*}} @cushim.loop(
; CHECK: call {{.*}} @cushim.loop.trusting(
; CHECK-LABEL: define {{.*}} @cushim.loop.trusting(
; CHECK-NOT: call
; CHECK: {{^}$}}
define ptx_kernel void @k(ptr %a, ptr %b, i32 %n) {
entry:
  %x = call i32 @x()
  %row = mul nsw i32 %x, %n
  br label %loop
loop:
  %j = phi i32 [0, %entry], [%next, %loop]
  %i = add nsw i32 %row, %j
  %v = call i32 @get(ptr %a, i32 %i)
  call void @put(ptr %b, i32 %i, i32 %v)
  %next = add nuw nsw i32 %j, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

;--- writing shared memory stays in lockstep
; CHECK: reshape_loops: unchanged
define ptx_kernel void @k(ptr %a, i32 %n) {
entry:
  %x = call i32 @x()
  %shared = call ptr @cushim_dynamic_shared()
  %row = mul nsw i32 %x, %n
  br label %loop
loop:
  %j = phi i32 [0, %entry], [%next, %loop]
  %i = add nsw i32 %row, %j
  %v = call i32 @get(ptr %a, i32 %i)
  call void @put(ptr %shared, i32 %i, i32 %v)
  %next = add nuw nsw i32 %j, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

;--- coalesced accesses are left alone
; CHECK: reshape_loops: unchanged
define ptx_kernel void @k(ptr %a, ptr %b, i32 %n) {
entry:
  %x = call i32 @x()
  br label %loop
loop:
  %j = phi i32 [0, %entry], [%next, %loop]
  %row = mul nsw i32 %j, 64
  %i = add nsw i32 %row, %x
  %v = call i32 @get(ptr %a, i32 %i)
  call void @put(ptr %b, i32 %i, i32 %v)
  %next = add nuw nsw i32 %j, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

;--- the last few lanes of a divergent loop finish one by one, from where they are
; CHECK-LABEL: define {{.*}} @simd.region
; CHECK: [[VALUE:%[^ ]+]] = phi i64
; CHECK: call i32 @cushim_warp_active()
; CHECK: call {{.*}} @cushim.loop(i64 [[VALUE]]
; CHECK: define {{.*}} @cushim.loop(
; CHECK: phi i64 [ %0,
define ptx_kernel void @k(ptr %b) {
entry:
  %x = call i32 @x()
  %first = zext i32 %x to i64
  br label %loop
loop:
  %value = phi i64 [%first, %entry], [%next, %loop]
  %is_odd = trunc i64 %value to i1
  %twice = shl i64 %value, 1
  %thrice = add i64 %twice, %value
  %up = add i64 %thrice, 1
  %down = lshr i64 %value, 1
  %next = select i1 %is_odd, i64 %up, i64 %down
  %more = icmp ugt i64 %next, 1
  br i1 %more, label %loop, label %done
done:
  store i64 %value, ptr %b
  ret void
}
