/** MPI's side of {@code --compare}, by direct calls of libmpi. */
@NullMarked
package io.jccl.internal.bench.ffm;

import org.jspecify.annotations.NullMarked;
