package io.jccl.internal.jit;

import java.lang.annotation.ElementType;
import java.lang.annotation.Target;

/**
 * Has the JIT compile this method once, by itself, and call it.
 *
 * <p>Left alone, it copies the whole path of a call into each of a dozen callers. That takes seconds, on the one core
 * that a rank is bound to, and until then calls are five times slower. HotSpot heeds its own annotation for this only
 * in the JDK, but it inlines no method of over 325 bytes, so the build pads these with dead code.
 */
@Target(ElementType.METHOD)
public @interface OutOfLine {}
