/* One page of a listing in a GtkSourceView, with the amounts beside each line.
 * Signal: "entered", by Enter or a double click on a line. */
#pragma once

#include "model/analysis/code/gb-listing.h"
#include "widgets/controls/gb-ui.h"

#define GB_TYPE_LISTING_VIEW (gb_listing_view_get_type ())
G_DECLARE_FINAL_TYPE (GbListingView, gb_listing_view, GB, LISTING_VIEW, GtkBox)

GbListingView *gb_listing_view_new (void);

/* @page may be NULL, and must live until the next call. */
void gb_listing_view_show (GbListingView *self, const GbListingPage *page, const GbFormat *format);

guint32 gb_listing_view_get_cursor (GbListingView *self);
void gb_listing_view_go_to (GbListingView *self, guint32 index);
