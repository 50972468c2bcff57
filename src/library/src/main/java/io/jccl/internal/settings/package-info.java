/** The table of settings, and their values as people type them. */
package io.jccl.internal.settings;
