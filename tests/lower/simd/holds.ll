;--- a spin of the whole warp cuts nothing, and what is live across it is saved for each warp
; CHECK: cut_at_spins: unchanged
; CHECK: make_coroutines: changed
; CHECK: alloca [2 x <32 x i32>]
; CHECK-NOT: call void @cushim.switch_warp
define ptx_kernel void @k(ptr %a, ptr %b) {
  %x = call i32 @x()
  %own = call i32 @get(ptr %b, i32 %x)
  br label %poll
poll:
  call void @cushim_spin()
  %flag = load volatile i32, ptr %a
  %unset = icmp slt i32 %flag, 1
  br i1 %unset, label %poll, label %done
done:
  call void @put(ptr %a, i32 %x, i32 %own)
  ret void
}

;--- so does one lane's, if the others only wait for it
; CHECK: cut_at_spins: unchanged
define ptx_kernel void @k(ptr %a, ptr %b) {
  %x = call i32 @x()
  %first = icmp eq i32 %x, 0
  br i1 %first, label %poll, label %done
poll:
  call void @cushim_spin()
  %flag = load volatile i32, ptr %a
  %unset = icmp slt i32 %flag, 1
  br i1 %unset, label %poll, label %done
done:
  %v = call i32 @cushim_warp_ballot(i32 -1, i32 %x)
  call void @put(ptr %b, i32 %x, i32 %v)
  ret void
}

;--- but not if they may write what it waits for
; CHECK: cut_at_spins: changed
define ptx_kernel void @k(ptr %a, ptr %b) {
  %x = call i32 @x()
  %first = icmp eq i32 %x, 0
  br i1 %first, label %poll, label %done
poll:
  call void @cushim_spin()
  %flag = load volatile i32, ptr %a
  %unset = icmp slt i32 %flag, 1
  br i1 %unset, label %poll, label %done
done:
  call void @put(ptr %b, i32 %x, i32 %x)
  ret void
}

;--- teams that keep in step wait as a block
; CHECK: promote_named_barriers: changed
; CHECK: make_coroutines: unchanged
declare i32 @cushim_named_barrier(i32, i32, i32)
define ptx_kernel void @k(ptr %b) {
  %x = call i32 @x()
  %id = lshr i32 %x, 5
  call i32 @cushim_named_barrier(i32 %id, i32 32, i32 0)
  call void @put(ptr %b, i32 %x, i32 %x)
  ret void
}

;--- a team of another size than its barrier's does not
; CHECK: promote_named_barriers: unchanged
; CHECK: fork_at_collectives: unchanged
; CHECK: call void @cushim_warps_settle
declare i32 @cushim_named_barrier(i32, i32, i32)
define ptx_kernel void @k(ptr %b) {
  %x = call i32 @x()
  %id = lshr i32 %x, 5
  call i32 @cushim_named_barrier(i32 %id, i32 64, i32 0)
  call void @put(ptr %b, i32 %x, i32 %x)
  ret void
}

;--- a wait's timer starts when the wait looks at it
; RUN: --run=postpone_timers
; CHECK: postpone_timers: changed
declare i64 @cushim_nanoseconds()
define void @f(ptr %a) {
  %start = call i64 @cushim_nanoseconds()
  br label %poll
poll:
  %flag = load volatile i1, ptr %a
  br i1 %flag, label %done, label %again
again:
  %now = call i64 @cushim_nanoseconds()
  %waited = sub i64 %now, %start
  %is_late = icmp ugt i64 %waited, 1000
  br i1 %is_late, label %done, label %poll
done:
  ret void
}

;--- one that times the wait starts before it
; RUN: --run=postpone_timers
; CHECK: postpone_timers: unchanged
declare i64 @cushim_nanoseconds()
define i64 @f(ptr %a) {
  %start = call i64 @cushim_nanoseconds()
  br label %poll
poll:
  %flag = load volatile i1, ptr %a
  br i1 %flag, label %done, label %poll
done:
  %now = call i64 @cushim_nanoseconds()
  %waited = sub i64 %now, %start
  ret i64 %waited
}

;--- a pointer into shared memory is known to be one, and a parameter is not
; RUN: --run=fold_space_queries
; CHECK: %other = call i32 @cushim_space_of(ptr %a)
; CHECK-NEXT: add i32 1, %other
declare i32 @cushim_space_of(ptr)
define i32 @f(ptr %a) {
  %shared = call ptr @cushim_dynamic_shared()
  %known = call i32 @cushim_space_of(ptr %shared)
  %other = call i32 @cushim_space_of(ptr %a)
  %sum = add i32 %known, %other
  ret i32 %sum
}
