/** The vocabulary of steps in which algorithms are written. */
package io.jccl.internal.schedule;
