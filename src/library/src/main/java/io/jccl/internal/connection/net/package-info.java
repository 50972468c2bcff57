/** Connections over a transport's send and receive. */
package io.jccl.internal.connection.net;
