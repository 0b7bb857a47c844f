; RUN: --run=%simd..shorten_mask_bits
define ptx_kernel void @k(ptr %a, ptr %b) {
  %x = call i32 @x()
  %v = call i32 @get(ptr %a, i32 %x)
  %c = icmp sgt i32 %v, 77
  br i1 %c, label %then, label %done
then:
  store i32 1, ptr %b
  br label %done
done:
  ret void
}

;--- AVX2 takes a comparison's bits from each register
; CHECK-COUNT-4: bitcast <8 x i1>

;--- AVX-512 has mask registers
; RUN: --cpu=x86-64-v4 --features=+avx,+avx2,+avx512f
; CHECK: shorten_mask_bits: unchanged
