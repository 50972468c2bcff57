package io.jccl.internal.bench;

import com.fasterxml.jackson.annotation.JsonUnwrapped;

/** A measured row, as the table and the report show it. */
record Row<R>(
        long sizeBytes,
        long count,
        ElementType type,
        BenchOp redop,
        int root,
        @JsonUnwrapped R figures) {

    static <R> Row<R> of(BenchCase row, R figures) {
        return new Row<>(row.sizeBytes(), row.count(), row.type(), row.op(), row.root(), figures);
    }
}
