declare i32 @cushim_read_register(i32)
declare void @use(float)
