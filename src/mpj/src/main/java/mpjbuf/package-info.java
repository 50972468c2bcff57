/** As much of MPJ Express's buffers as its {@code Pack} and {@code Unpack} need. */
@NullMarked
package mpjbuf;

import org.jspecify.annotations.NullMarked;
