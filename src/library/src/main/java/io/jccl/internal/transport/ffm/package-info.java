/** The transport that calls libmpi directly, and the search for that library. */
package io.jccl.internal.transport.ffm;
