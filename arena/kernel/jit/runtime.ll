; Numba's allocator, replaced by one that only moves a pointer up. Each call from a search starts
; with an empty heap, so nothing is counted or freed.
;
; An owner ("MemInfo") has its data's address at byte 24, and the data's room at byte 32.

@heap_top = global i64 0
@heap_end = global i64 0

declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)
declare i32 @memcmp(ptr, ptr, i64)
declare i64 @llvm.umax.i64(i64, i64)

define ptr @NRT_Allocate(i64 %bytes) alwaysinline {
  %top = load i64, ptr @heap_top
  %end = load i64, ptr @heap_end
  %left = sub i64 %end, %top
  %fits = icmp ult i64 %bytes, %left
  br i1 %fits, label %take, label %full, !prof !0
take:
  %padded = add i64 %bytes, 15
  %size = and i64 %padded, -16
  %next = add i64 %top, %size
  store i64 %next, ptr @heap_top
  %at = inttoptr i64 %top to ptr
  ret ptr %at
full:
  ret ptr null
}

define ptr @NRT_MemInfo_alloc(i64 %bytes) alwaysinline {
  %whole = add i64 %bytes, 48
  %size = call i64 @llvm.umax.i64(i64 %whole, i64 %bytes)
  %owner = call ptr @NRT_Allocate(i64 %size)
  %failed = icmp eq ptr %owner, null
  br i1 %failed, label %done, label %fill
fill:
  %data = getelementptr i8, ptr %owner, i64 48
  %data_at = getelementptr i8, ptr %owner, i64 24
  %room_at = getelementptr i8, ptr %owner, i64 32
  store ptr %data, ptr %data_at
  store i64 %bytes, ptr %room_at
  br label %done
done:
  ret ptr %owner
}

define ptr @NRT_MemInfo_alloc_aligned(i64 %bytes, i32 %alignment) alwaysinline {
  %owner = call ptr @NRT_MemInfo_alloc(i64 %bytes)
  ret ptr %owner
}

; A list or a set starts with room to grow.
define ptr @NRT_MemInfo_new_varsize_dtor(i64 %bytes, ptr %destructor) alwaysinline {
  %room = call i64 @llvm.umax.i64(i64 %bytes, i64 144)
  %owner = call ptr @NRT_MemInfo_alloc(i64 %room)
  ret ptr %owner
}

define ptr @NRT_MemInfo_varsize_alloc(ptr %owner, i64 %bytes) {
  %data = call ptr @NRT_Allocate(i64 %bytes)
  %data_at = getelementptr i8, ptr %owner, i64 24
  store ptr %data, ptr %data_at
  ret ptr %data
}

define ptr @NRT_MemInfo_varsize_realloc(ptr %owner, i64 %bytes) alwaysinline {
  %data_at = getelementptr i8, ptr %owner, i64 24
  %room_at = getelementptr i8, ptr %owner, i64 32
  %data = load ptr, ptr %data_at
  %room = load i64, ptr %room_at
  %fits = icmp ule i64 %bytes, %room
  br i1 %fits, label %keep, label %grow
keep:
  ret ptr %data
grow:
  %moved = call ptr @move_to_more_room(ptr %owner, i64 %bytes)
  ret ptr %moved
}

; A list that was captured from Python has a room of 0, and may not grow.
define ptr @move_to_more_room(ptr %owner, i64 %bytes) noinline {
  %data_at = getelementptr i8, ptr %owner, i64 24
  %room_at = getelementptr i8, ptr %owner, i64 32
  %old = load ptr, ptr %data_at
  %room = load i64, ptr %room_at
  %is_captured = icmp eq i64 %room, 0
  br i1 %is_captured, label %refuse, label %allocate
allocate:
  %quadrupled = shl i64 %room, 2
  %more = call i64 @llvm.umax.i64(i64 %bytes, i64 %quadrupled)
  %new = call ptr @NRT_Allocate(i64 %more)
  %failed = icmp eq ptr %new, null
  br i1 %failed, label %refuse, label %move
move:
  call void @llvm.memcpy.p0.p0.i64(ptr %new, ptr %old, i64 %room, i1 false)
  store ptr %new, ptr %data_at
  store i64 %more, ptr %room_at
  ret ptr %new
refuse:
  ret ptr null
}

define ptr @NRT_MemInfo_data_fast(ptr %owner) alwaysinline {
  %data_at = getelementptr i8, ptr %owner, i64 24
  %data = load ptr, ptr %data_at
  ret ptr %data
}

define void @NRT_MemInfo_varsize_free(ptr %owner, ptr %data) alwaysinline { ret void }
define void @NRT_Free(ptr %data) alwaysinline { ret void }

; `reshape`, for an array that lies in memory by rows. For any other it fails, and the code gives up.
define i32 @numba_attempt_nocopy_reshape(
    i64 %rank, ptr %shape, ptr %strides, i64 %new_rank, ptr %new_shape, ptr %new_strides,
    i64 %item, i32 %by_columns) {
  %expected = alloca i64, i64 32
  call void @strides_by_rows(i64 %rank, ptr %shape, ptr %expected, i64 %item)
  call void @strides_by_rows(i64 %new_rank, ptr %new_shape, ptr %new_strides, i64 %item)
  %bytes = shl i64 %rank, 3
  %difference = call i32 @memcmp(ptr %expected, ptr %strides, i64 %bytes)
  %is_by_rows = icmp eq i32 %difference, 0
  %result = zext i1 %is_by_rows to i32
  ret i32 %result
}

define void @strides_by_rows(i64 %rank, ptr %shape, ptr %strides, i64 %item) {
start:
  br label %test
test:
  %left = phi i64 [%rank, %start], [%axis, %step]
  %stride = phi i64 [%item, %start], [%next, %step]
  %is_done = icmp eq i64 %left, 0
  br i1 %is_done, label %done, label %step
step:
  %axis = sub i64 %left, 1
  %stride_at = getelementptr i64, ptr %strides, i64 %axis
  %size_at = getelementptr i64, ptr %shape, i64 %axis
  store i64 %stride, ptr %stride_at
  %size = load i64, ptr %size_at
  %next = mul i64 %stride, %size
  br label %test
done:
  ret void
}

!0 = !{!"branch_weights", i32 2000, i32 1}
