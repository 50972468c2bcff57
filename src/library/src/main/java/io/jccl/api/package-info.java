/** The types that programs use: communicators, views of memory, reductions, requests and failures. */
package io.jccl.api;
