/** A site's nodes, queues and policy, in no dialect's terms. */
@NullMarked
package org.qferry.model.site;

import org.jspecify.annotations.NullMarked;
