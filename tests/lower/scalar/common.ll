declare float @cushim_widen_half(i16) memory(none) nounwind willreturn
declare i16 @cushim_narrow_to_half(float) memory(none) nounwind willreturn
