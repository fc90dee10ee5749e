#include "model/table/gb-detail.h"

static void
clear_detail (gpointer detail)
{
  g_free (((GbDetail *) detail)->label);
  g_free (((GbDetail *) detail)->text);
}

GArray *
gb_details_new (void)
{
  GArray *details = g_array_new (FALSE, FALSE, sizeof (GbDetail));

  g_array_set_clear_func (details, clear_detail);
  return details;
}

void
gb_details_add (GArray *details, GbDetailKind kind, const char *text)
{
  g_array_append_vals (details, &(GbDetail){ kind, .text = g_strdup (text) }, 1);
}

void
gb_details_take_value (GArray *details, guint depth, const char *label, char *text)
{
  if (text != NULL)
    g_array_append_vals (details, &(GbDetail){ GB_DETAIL_VALUE, depth, g_strdup (label), text }, 1);
}
