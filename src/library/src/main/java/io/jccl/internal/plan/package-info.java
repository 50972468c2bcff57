/** MSCCL++ execution plans that have been parsed, verified and lowered. */
package io.jccl.internal.plan;
