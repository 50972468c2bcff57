/** Where a job's time goes: the table of {@code profile=on}, and events for the JDK's Flight Recorder. */
package io.jccl.internal.profile;
