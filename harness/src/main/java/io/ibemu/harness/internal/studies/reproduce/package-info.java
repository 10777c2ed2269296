/** Each mechanism's claim, put to the test before and after its patch. */
@NullMarked
package io.ibemu.harness.internal.studies.reproduce;

import org.jspecify.annotations.NullMarked;
