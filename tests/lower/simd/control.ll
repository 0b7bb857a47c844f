;--- a guarded access gets a copy for full warps
; CHECK: @simd.k(
; CHECK: icmp eq i32 {{.*}}, -1
; CHECK: store <32 x i32>
; CHECK: call void @llvm.masked.store
define ptx_kernel void @k(ptr %b, i32 %n) {
  %x = call i32 @x()
  %c = icmp slt i32 %x, %n
  br i1 %c, label %then, label %done
then:
  call void @put(ptr %b, i32 %x, i32 %x)
  br label %done
done:
  ret void
}

;--- a branch for one lane gets none
; CHECK: @simd.k(
; CHECK-NOT: icmp eq i32 {{.*}}, -1
define ptx_kernel void @k(ptr %a, ptr %b) {
  %x = call i32 @x()
  %p = call ptr @at(ptr %a, i32 %x)
  %i = load volatile i32, ptr %p
  %c = icmp eq i32 %x, 5
  br i1 %c, label %then, label %done
then:
  call void @put(ptr %b, i32 %i, i32 77)
  br label %done
done:
  ret void
}

;--- an index is compared with a bound in scalars
; CHECK: @simd.k(
; CHECK-NOT: icmp {{.*}} <32 x i32>
; CHECK: @llvm.umin.i32
define ptx_kernel void @k(ptr %b, i32 %n) {
  %x = call i32 @x()
  %c = icmp slt i32 %x, %n
  br i1 %c, label %then, label %done
then:
  store i32 1, ptr %b
  br label %done
done:
  ret void
}

;--- a loaded value is compared in vectors
; CHECK: icmp slt <32 x i32>
define ptx_kernel void @k(ptr %a, ptr %b, i32 %n) {
  %x = call i32 @x()
  %v = call i32 @get(ptr %a, i32 %x)
  %c = icmp slt i32 %v, %n
  br i1 %c, label %then, label %done
then:
  store i32 1, ptr %b
  br label %done
done:
  ret void
}

;--- behind a barrier that whole warps skip, there is no mask
; CHECK: store <32 x i32>
; CHECK-NOT: masked.store
define ptx_kernel void @k(ptr %a) {
entry:
  %x = call i32 @x()
  %stays = icmp ult i32 %x, 32
  br i1 %stays, label %wait, label %done
wait:
  call void @cushim_barrier()
  call void @put(ptr %a, i32 %x, i32 %x)
  br label %done
done:
  ret void
}

;--- but there is if single lanes do
; CHECK: masked.store
define ptx_kernel void @k(ptr %a) {
entry:
  %x = call i32 @x()
  %stays = icmp ult i32 %x, 40
  br i1 %stays, label %wait, label %done
wait:
  call void @cushim_barrier()
  call void @put(ptr %a, i32 %x, i32 %x)
  br label %done
done:
  ret void
}
