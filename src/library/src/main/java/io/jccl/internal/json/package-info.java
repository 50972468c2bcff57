/** Values as JSON: which classes a value may hold, and how each is taken apart and made again. */
package io.jccl.internal.json;
