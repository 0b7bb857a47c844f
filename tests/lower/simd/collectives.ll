;--- shuffles in both arms of a divergent branch rendezvous
; CHECK: fork_at_collectives: changed
; CHECK-DAG: call void @cushim_rendezvous_enter
; CHECK-DAG: shufflevector <32 x i32>
define ptx_kernel void @k(ptr %a, ptr %b) {
  %x = call i32 @x()
  %c = icmp ult i32 %x, 20
  br i1 %c, label %then, label %else
then:
  %u = call i32 @cushim_warp_shuffle(i32 -1, i32 %x, i32 31) nomerge
  call void @put(ptr %a, i32 %x, i32 %u)
  ret void
else:
  %v = call i32 @cushim_warp_shuffle(i32 -1, i32 %x, i32 0) nomerge
  call void @put(ptr %b, i32 %x, i32 %v)
  ret void
}

;--- shuffles in the arms of a uniform branch do not
; CHECK: fork_at_collectives: unchanged
define ptx_kernel void @k(ptr %a, ptr %b) {
  %x = call i32 @x()
  %c = icmp ult i32 %x, 32
  br i1 %c, label %then, label %else
then:
  %u = call i32 @cushim_warp_shuffle(i32 -1, i32 %x, i32 31) nomerge
  call void @put(ptr %a, i32 %x, i32 %u)
  ret void
else:
  %v = call i32 @cushim_warp_shuffle(i32 -1, i32 %x, i32 0) nomerge
  call void @put(ptr %b, i32 %x, i32 %v)
  ret void
}

;--- a shuffle in one arm only notes its missing lanes
; CHECK: fork_at_collectives: unchanged
; CHECK: call void @cushim_missing_lanes_note
define ptx_kernel void @k(ptr %b) {
  %x = call i32 @x()
  %c = icmp ult i32 %x, 20
  br i1 %c, label %then, label %done
then:
  %v = call i32 @cushim_warp_shuffle(i32 -1, i32 %x, i32 3)
  call void @put(ptr %b, i32 %x, i32 %v)
  br label %done
done:
  ret void
}

;--- a full warp's shuffle by a constant is one instruction
; CHECK: @simd.k(
; CHECK-NOT: _note
; CHECK: shufflevector <32 x i32> {{.*}} <i32 1, i32 0, i32 3, i32 2,
define ptx_kernel void @k(ptr %a, ptr %b) {
  %x = call i32 @x()
  %own = call i32 @get(ptr %a, i32 %x)
  %lane = call i32 @cushim_read_register(i32 4)
  %source = xor i32 %lane, 1
  %v = call i32 @cushim_warp_shuffle(i32 -1, i32 %own, i32 %source)
  call void @put(ptr %b, i32 %x, i32 %v)
  ret void
}

;--- a ballot is uniform
; CHECK: bitcast <32 x i1> {{.*}} to i32
; CHECK: mul i32 {{.*}}, 77
define ptx_kernel void @k(ptr %a, ptr %b) {
  %x = call i32 @x()
  %own = call i32 @get(ptr %a, i32 %x)
  %votes = call i32 @cushim_warp_ballot(i32 -1, i32 %own)
  %v = mul i32 %votes, 77
  call void @put(ptr %b, i32 %x, i32 %v)
  ret void
}
