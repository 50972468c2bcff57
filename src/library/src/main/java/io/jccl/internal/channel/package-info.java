/** The channels of collectives: a work FIFO for each, and the one executor of compiled calls. */
package io.jccl.internal.channel;
