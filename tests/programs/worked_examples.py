"""Products, views and scatter, with the result that torch gives for each."""

import numpy as np
import torch


def matmul_by_rank():
    dot = torch.matmul(torch.tensor([4, 4]), torch.tensor([3, 0]))  # shape: ()
    outer = torch.matmul(torch.tensor([[3], [4]]), torch.tensor([[2, 3]]))  # shape: (2, 2)
    assert dot.item() == 12
    assert outer.tolist() == [[6, 9], [8, 12]]

    vector = torch.tensor([2, 3])  # shape: (2,)
    matrix = torch.tensor([[1, 1], [1, 4]])  # shape: (2, 2)
    vector_matrix = torch.matmul(vector, matrix)  # shape: (2,)
    matrix_vector = torch.matmul(matrix, vector)  # shape: (2,)
    assert vector_matrix.tolist() == matrix_vector.tolist() == [5, 14]

    keeps_columns = torch.randn(3) @ torch.randn(3, 5)  # shape: (5,)
    keeps_rows = torch.randn(4, 3) @ torch.randn(3)  # shape: (4,)


def matmul_batched():
    batched = torch.matmul(torch.randn(10, 3, 4), torch.randn(10, 4, 5))  # shape: (10, 3, 5)
    crossed = torch.randn(7, 1, 3, 4) @ torch.randn(5, 4, 3)  # shape: (7, 5, 3, 3)

    by_matrix = torch.tensor([[[3, 1]], [[1, 3]]]) @ torch.tensor([[4], [3]])  # shape: (2, 1, 1)
    by_vector = torch.tensor([[[1, 4]], [[1, 4]]]) @ torch.tensor([4, 1])  # shape: (2, 1)
    assert by_matrix.tolist() == [[[15]], [[13]]]
    assert by_vector.tolist() == [[8], [8]]

    columns = torch.tensor([[[[4], [4]]], [[[4], [0]]]])  # shape: (2, 1, 2, 1)
    rows = torch.tensor([[[1, 2]], [[3, 0]]])  # shape: (2, 1, 2)
    outers = torch.matmul(columns, rows)  # shape: (2, 2, 2, 2)
    inners = torch.matmul(rows, columns)  # shape: (2, 2, 1, 1)
    assert outers.flatten().tolist() == [4, 8, 4, 8, 12, 0, 12, 0, 4, 8, 0, 0, 12, 0, 0, 0]
    assert inners.flatten().tolist() == [12, 12, 4, 12]

    stack = torch.arange(12).reshape(2, 1, 3, 2)  # shape: (2, 1, 3, 2)
    contracted = torch.matmul(stack, torch.arange(2))  # shape: (2, 1, 3)


def strict_products():
    table = torch.arange(8).reshape(2, 4)  # shape: (2, 4)
    dot = torch.dot(table[0], table[1])  # shape: ()
    mv = torch.mv(table, table[0])  # shape: (2,)
    mm = torch.mm(table, table.t())  # shape: (2, 2)
    assert dot.equal(table[0] @ table[1]) and mm.equal(table @ table.t())

    cubes = torch.arange(27).reshape(3, 3, 3)  # shape: (3, 3, 3)
    columns = torch.arange(1, 10).reshape(3, 3, 1)  # shape: (3, 3, 1)
    via_bmm = torch.bmm(cubes, columns)  # shape: (3, 3, 1)
    via_matmul = torch.matmul(cubes, columns)  # shape: (3, 3, 1)
    assert via_bmm.equal(via_matmul)

    buffer = torch.empty(0)  # shape: (0,)
    written = torch.mm(torch.randn(2, 3), torch.randn(3, 4), out=buffer)  # shape: (2, 4)
    assert written is buffer

    with torch.autocast("cpu", dtype=torch.bfloat16):
        mixed = torch.mm(torch.randn(2, 3), torch.randn(3, 4).bfloat16())  # shape: (2, 4)


def elementwise_product():
    same = torch.mul(torch.randn(2, 3), torch.randn(2, 3))  # shape: (2, 3)
    broadcast = torch.randn(2, 1) * torch.randn(3)  # shape: (2, 3)
    promoted = torch.mul(torch.arange(3), torch.randn(2, 3))  # shape: (2, 3)
    assert promoted.dtype == torch.float32


def row_major_views():
    block = torch.arange(1, 25).view(2, 3, 4)  # shape: (2, 3, 4) contiguous
    flat = block.view(-1)  # shape: (24,)
    halves = block.view(2, -1)  # shape: (2, 12)
    rows = block.view(6, -1)  # shape: (6, 4)
    column = block.view(24, -1)  # shape: (24, 1)
    regrouped = block.view(4, 3, 2)  # shape: (4, 3, 2) contiguous
    assert block.stride() == (12, 4, 1)
    assert flat.tolist() == list(range(1, 25))
    assert halves[1, 0] == 13 and rows[1].tolist() == [5, 6, 7, 8]
    assert regrouped[1].tolist() == [[7, 8], [9, 10], [11, 12]]


def scatter_examples():
    source = torch.arange(1.0, 11.0).view(2, 5)  # shape: (2, 5)
    index = torch.tensor([[0, 1, 2, 0, 0], [2, 0, 0, 1, 2]])  # shape: (2, 5)
    by_row = torch.zeros(3, 5).scatter_(0, index, source)  # shape: (3, 5)
    assert by_row.tolist() == [[1, 7, 8, 4, 5], [0, 2, 0, 9, 0], [6, 0, 3, 0, 10]]

    slots = torch.tensor([[2], [3]])  # shape: (2, 1)
    filled = torch.zeros(2, 4).scatter_(1, slots, 1.23)  # shape: (2, 4)
    scaled = torch.ones(2, 4).scatter_(1, slots, 1.23, reduce="multiply")  # shape: (2, 4)
    assert filled.nonzero().tolist() == (scaled != 1).nonzero().tolist() == [[0, 2], [1, 3]]

    base = torch.tensor([[1, 2], [3, 4]])  # shape: (2, 2)
    extra = torch.tensor([[5, 6], [7, 8]])  # shape: (2, 2)
    added = base.scatter_add(1, torch.tensor([[0, 0], [1, 1]]), extra)  # shape: (2, 2)
    assert added.tolist() == [[12, 2], [3, 19]]


def scatter_is_more_lenient_than_it_looks():
    target = torch.zeros(3, 5)
    tall = torch.zeros(7, 5, dtype=torch.long)
    longer_along_dim = target.scatter(0, tall, torch.ones(7, 5))  # shape: (3, 5)
    three_shapes = target.scatter_add(0, tall[:2, :4], torch.ones(9, 9))  # shape: (3, 5)
    int32_index = target.scatter(0, tall.int(), 1.0)  # shape: (3, 5)
    empty_index = target.scatter(0, torch.empty(0), torch.ones(7))  # shape: (3, 5)
    gathered = target.gather(0, tall)  # shape: (7, 5)


def permute_and_contiguity():
    cube = torch.tensor(np.arange(16).reshape((2, 2, 2, 2)))  # shape: (2, 2, 2, 2) contiguous
    column = cube.view(16, 1)  # shape: (16, 1) contiguous
    rotated = cube.permute(1, 2, 3, 0)  # shape: (2, 2, 2, 2) strided
    swapped = cube.transpose(0, 3)  # shape: (2, 2, 2, 2) strided
    assert cube.stride() == (8, 4, 2, 1) and rotated.stride() == (4, 2, 1, 8)
    assert rotated.data_ptr() == cube.data_ptr()

    packed = rotated.contiguous()  # shape: (2, 2, 2, 2) contiguous
    packed_column = packed.view(16, 1)  # shape: (16, 1) contiguous
    copied = rotated.reshape(16, 1)  # shape: (16, 1) contiguous
    assert copied.equal(packed_column) and copied.data_ptr() != cube.data_ptr()


def views_that_need_no_contiguity():
    block = torch.zeros(2, 3, 4)
    moved = block.permute(2, 0, 1)  # shape: (4, 2, 3) strided
    merged = moved.view(4, 6)  # shape: (4, 6) strided
    split = moved.view(2, 2, 2, 3)  # shape: (2, 2, 2, 3) strided
    not_copied = moved.reshape(4, 6)  # shape: (4, 6) strided
    restored = moved.permute(1, 2, 0)  # shape: (2, 3, 4) contiguous
    assert not_copied.data_ptr() == block.data_ptr()

    last_stride_one = block.transpose(0, 1)  # shape: (3, 2, 4) strided
    last_stride_five = torch.zeros(1, 5).t()  # shape: (5, 1) contiguous
    assert last_stride_one.stride(-1) == 1 and last_stride_five.stride(-1) == 5

    leading = block.narrow(0, 1, 1)  # shape: (1, 3, 4) contiguous
    trailing = block.narrow(2, 0, 2)  # shape: (2, 3, 2) strided
    expanded = torch.zeros(1, 4).expand(3, 4)  # shape: (3, 4) strided


def fails_dot_rank():
    torch.dot(torch.ones(1, 3), torch.ones(3))  # error: SHP103


def fails_dot_length():
    torch.dot(torch.ones(3), torch.ones(1))  # error: SHP101


def fails_dot_dtype():
    torch.dot(torch.ones(3), torch.arange(3))  # error: SHP601


def fails_mv_length():
    torch.mv(torch.ones(2, 3), torch.ones(2))  # error: SHP101


def fails_mm_rank():
    torch.mm(torch.ones(1, 2, 3), torch.ones(3, 4))  # error: SHP103


def fails_mm_inner_size():
    torch.mm(torch.ones(2, 3), torch.ones(4, 5))  # error: SHP101


def fails_mm_dtype():
    torch.mm(torch.ones(2, 3), torch.ones(3, 4, dtype=torch.float64))  # error: SHP601


def fails_mm_out_dtype():
    out = torch.empty(2, 4, dtype=torch.float64)
    torch.mm(torch.ones(2, 3), torch.ones(3, 4), out=out)  # error: SHP601


def fails_bmm_rank():
    torch.bmm(torch.ones(5, 2, 3), torch.ones(3, 4))  # error: SHP103


def fails_bmm_batch_does_not_broadcast():
    torch.bmm(torch.ones(1, 2, 3), torch.ones(5, 3, 4))  # error: SHP102


def fails_bmm_inner_size():
    torch.bmm(torch.ones(5, 2, 3), torch.ones(5, 2, 3))  # error: SHP101


def fails_bmm_dtype():
    torch.bmm(torch.ones(5, 2, 3), torch.ones(5, 3, 4, dtype=torch.long))  # error: SHP601


def fails_matmul_zero_dim():
    torch.matmul(torch.tensor(2.0), torch.ones(3))  # error: SHP103


def fails_matmul_inner_size_does_not_broadcast():
    torch.matmul(torch.ones(1), torch.ones(2, 2))  # error: SHP101


def fails_matmul_batch_by_vector():
    torch.matmul(torch.ones(2, 1, 3, 2), torch.ones(3))  # error: SHP101


def fails_matmul_batch_sizes():
    torch.matmul(torch.ones(2, 3, 4), torch.ones(3, 4, 5))  # error: SHP102


def fails_matmul_dtype():
    torch.matmul(torch.ones(5, 2, 3), torch.arange(3))  # error: SHP601


def fails_mul_broadcast():
    torch.mul(torch.ones(2, 3), torch.ones(2))  # error: SHP401


def fails_mul_in_place_grows():
    torch.ones(3).mul_(torch.ones(2, 3))  # error: SHP402


def fails_mul_in_place_dtype():
    torch.arange(3).mul_(2.5)  # error: SHP602


def fails_view_count():
    torch.ones(2, 3, 4).view(5, 5)  # error: SHP201


def fails_view_inferred_size():
    torch.ones(2, 3, 4).view(5, -1)  # error: SHP201


def fails_view_two_inferred_sizes():
    torch.ones(2, 3, 4).view(-1, -1)  # error: SHP201


def fails_view_ambiguous_inferred_size():
    torch.ones(0, 3).view(0, -1)  # error: SHP201


def fails_view_after_permute():
    rotated = torch.ones(2, 2, 2, 2).permute(1, 2, 3, 0)
    rotated.view(16, 1)  # error: SHP202


def fails_view_after_narrow():
    torch.ones(4, 6).narrow(1, 0, 3).view(-1)  # error: SHP202


def fails_view_after_expand():
    torch.ones(1, 4).expand(3, 4).view(-1)  # error: SHP202


def fails_view_after_reshape_that_did_not_copy():
    merged = torch.ones(2, 3, 4).permute(2, 0, 1).reshape(4, 6)
    merged.view(-1)  # error: SHP202


def fails_reshape_count():
    torch.ones(2, 3, 4).reshape(4, 4)  # error: SHP201


def fails_transpose_three_axes():
    torch.ones(2, 3, 4).transpose(2, 0, 1)  # error: SHP203


def fails_scatter_index_rank():
    torch.zeros(3, 5).scatter_(0, torch.tensor([0, 1]), 1.0)  # error: SHP301


def fails_scatter_source_rank():
    torch.zeros(3, 5).scatter_(0, torch.tensor([[0, 1]]), torch.ones(2))  # error: SHP301


def fails_scatter_index_wider_than_self():
    index = torch.zeros(2, 6, dtype=torch.long)
    torch.zeros(3, 5).scatter_(0, index, torch.ones(2, 6))  # error: SHP302


def fails_scatter_index_larger_than_source():
    index = torch.zeros(2, 5, dtype=torch.long)
    torch.zeros(3, 5).scatter_(0, index, torch.ones(1, 5))  # error: SHP302


def fails_scatter_index_has_dtype_of_self():
    torch.zeros(3, 5).scatter_(0, torch.zeros(2, 5), torch.ones(2, 5))  # error: SHP303


def fails_scatter_source_dtype():
    index = torch.zeros(2, 5, dtype=torch.long)
    torch.zeros(3, 5).scatter_(0, index, index)  # error: SHP601


def fails_scatter_index_value():
    torch.zeros(2, 4).scatter_(1, torch.tensor([[2], [4]]), 1.23)  # error: SHP304


def fails_scatter_negative_index():
    torch.zeros(2, 4).scatter_(1, torch.tensor([[2], [-1]]), 1.23)  # error: SHP304


def fails_scatter_reduce_name():
    torch.zeros(2, 4).scatter_(1, torch.tensor([[2], [3]]), 1.23, reduce="sum")  # error: SHP801


def fails_scatter_reduce_none():
    torch.zeros(2, 4).scatter_(1, torch.tensor([[2], [3]]), 1.23, reduce=None)  # error: SHP801


def fails_scatter_add_scalar_source():
    torch.zeros(2, 4).scatter_add_(1, torch.tensor([[2], [3]]), 1.23)  # error: SHP801


def fails_gather_index_wider_than_self():
    torch.zeros(3, 5).gather(0, torch.zeros(2, 6, dtype=torch.long))  # error: SHP302
