/** Ordered streams of messages from one rank to another, whatever carries them. */
package io.jccl.internal.connection;
