/** Proves a plan free of deadlock and races, and right. */
package io.jccl.internal.plan.verify;
