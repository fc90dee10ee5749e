#include "model/table/gb-table-registry.h"

#include <glib/gi18n.h>

#include "model/base/gb-error.h"
#include "model/base/gb-suggestion.h"
#include "model/base/gb-text.h"

static const GbTable *const *registered;
static const GbTable *const *first_tables;
static const GbTable *const *(*list_all_tables) (void);

void
gb_tables_set (const GbTable *const *tables)
{
  g_atomic_pointer_set (&registered, tables);
}

void
gb_tables_set_on_demand (const GbTable *const *at_hand, const GbTable *const *(*list_all) (void) )
{
  first_tables = at_hand;
  list_all_tables = list_all;
}

const GbTable *const *
gb_tables_list (void)
{
  static gsize is_listed;

  if (g_once_init_enter (&is_listed))
    {
      gb_tables_set (list_all_tables ());
      g_once_init_leave (&is_listed, TRUE);
    }
  return g_atomic_pointer_get (&registered);
}

static const GbTable *
find_guid (const GbTable *const *tables, const char *guid)
{
  for (const GbTable *const *table = tables; guid != NULL && *table != NULL; table++)
    if (g_ascii_strcasecmp ((*table)->guid, guid) == 0 ||
        ((*table)->older_guid != NULL && g_ascii_strcasecmp ((*table)->older_guid, guid) == 0))
      return *table;
  return NULL;
}

const GbTable *
gb_tables_find_by_guid (const char *guid)
{
  const GbTable *table = find_guid (first_tables, guid);

  return table != NULL ? table : find_guid (gb_tables_list (), guid);
}

const GbTable *
gb_tables_find (const char *name, GError **error)
{
  g_autoptr (GPtrArray) names = g_ptr_array_new_null_terminated (8, NULL, TRUE);

  for (const GbTable *const *table = first_tables; *table != NULL; table++)
    if (gb_text_names_match ((*table)->name, name))
      return *table;
  for (const GbTable *const *table = gb_tables_list (); *table != NULL; table++)
    {
      if (gb_text_names_match ((*table)->name, name))
        return *table;
      g_ptr_array_add (names, (gpointer) (*table)->name);
    }
  gb_set_name_error (error, GB_ERROR_USAGE, name, (const char *const *) names->pdata,
                     _ ("there is no table “%s” among those that “goldbar-cli tables” lists"), name);
  return NULL;
}
