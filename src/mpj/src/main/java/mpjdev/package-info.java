/** The one type of MPJ Express's device layer that programs name. */
@NullMarked
package mpjdev;

import org.jspecify.annotations.NullMarked;
