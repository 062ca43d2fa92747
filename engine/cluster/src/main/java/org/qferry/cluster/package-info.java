/** What holds for a job on either back end: who may see and change it, and where its output is. */
@NullMarked
package org.qferry.cluster;

import org.jspecify.annotations.NullMarked;
