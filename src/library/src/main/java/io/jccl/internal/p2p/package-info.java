/** Point-to-point messages: matching, and the eager and rendezvous protocols. */
package io.jccl.internal.p2p;
