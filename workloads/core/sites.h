/* Every place in the workloads that allocates. */
#pragma once

enum {
    SITE_STRING,
    SITE_ARRAY,
    SITE_LIST,
    SITE_LIST_ELEMENTS,
    SITE_TREEMAP,
    SITE_TREEMAP_NODE,
    SITE_RING,
    SITE_TREE_NODE,
    SITE_NUMBERS,
    SITE_CHAIN_LINK,
    SITE_LARGE,
};
