#include "app/record/gb-wpr-commands.h"

#include "resources/gb-profile-resources.h"

#define RESOURCE_FOLDER "/org/goldbar/Goldbar/recording/"
#define BOOT_FILES 2

static const char *
get_profiles (const GbRecordOrder *order)
{
  const GbScenario *scenario = gb_record_order_get_scenario (order);

  return scenario != NULL ? scenario->profiles : "";
}

gboolean
gb_wpr_needs_own_profile (const GbRecordOrder *order)
{
  return strstr (get_profiles (order), GB_OWN_WPR_PROFILE) != NULL;
}

GBytes *
gb_wpr_load_own_profile (void)
{
  return g_resource_lookup_data (gb_profile_get_resource (), RESOURCE_FOLDER GB_OWN_WPR_FILE, 0, NULL);
}

GBytes *
gb_wpr_make_boot_profile (guint64 most_bytes)
{
  g_autoptr (GBytes) model =
    g_resource_lookup_data (gb_profile_get_resource (), RESOURCE_FOLDER "boot.wprp.in", 0, NULL);
  /* To wpr, 0 would be no limit. */
  g_autofree char *megabytes =
    g_strdup_printf ("%" G_GUINT64_FORMAT, MAX ((most_bytes / BOOT_FILES) >> 20, 1));
  GString *xml = g_string_new (g_bytes_get_data (model, NULL));

  g_string_replace (xml, "@MEGABYTES@", megabytes, 0);
  return g_string_free_to_bytes (xml);
}

static GStrvBuilder *
begin (const GbRecordOrder *order, gboolean is_boot)
{
  GStrvBuilder *words = g_strv_builder_new ();

  g_strv_builder_add_many (words, order->wpr, is_boot ? "-boottrace" : NULL, NULL);
  return words;
}

/* wpr wants the instance last. */
static char **
end (const GbRecordOrder *order, GStrvBuilder *words)
{
  g_strv_builder_add_many (words, "-instancename", order->instance, NULL);
  return g_strv_builder_end (words);
}

char **
gb_wpr_make_start (const GbRecordOrder *order, const char *substitute)
{
  const gboolean is_boot = gb_record_order_is_boot (order);
  const char *verb = is_boot ? "-addboot" : "-start";
  g_autoptr (GStrvBuilder) words = begin (order, is_boot);
  g_auto (GStrv) profiles = g_strsplit (substitute == NULL ? get_profiles (order) : "", " ", -1);

  if (substitute != NULL)
    g_strv_builder_add_many (words, verb, substitute, NULL);
  for (guint i = 0; profiles[i] != NULL; i++)
    g_strv_builder_add_many (words, verb, profiles[i], NULL);
  if (*order->profile != '\0')
    g_strv_builder_add_many (words, verb, order->profile, NULL);
  if (!order->is_ring)
    g_strv_builder_add (words, "-filemode");
  /* Early in a boot, only the system's disk is sure to be there. */
  if (!order->is_ring && !is_boot && *order->work_folder != '\0')
    g_strv_builder_add_many (words, "-recordtempto", order->work_folder, NULL);
  return end (order, words);
}

char **
gb_wpr_make_mark (const GbRecordOrder *order, const char *text)
{
  g_autoptr (GStrvBuilder) words = begin (order, FALSE);
  /* wpr must not take it for an option. */
  g_autofree char *safe = g_strconcat (*text == '-' || *text == '/' ? " " : "", text, NULL);

  g_strv_builder_add_many (words, "-marker", safe, NULL);
  return end (order, words);
}

char **
gb_wpr_make_stop (const GbRecordOrder *order, const char *path)
{
  const gboolean is_boot = gb_record_order_is_boot (order);
  g_autoptr (GStrvBuilder) words = begin (order, is_boot);

  g_strv_builder_add_many (words, is_boot ? "-stopboot" : "-stop", path, "Goldbar", NULL);
  return end (order, words);
}

char **
gb_wpr_make_cancel (const GbRecordOrder *order)
{
  const gboolean is_boot = gb_record_order_is_boot (order);
  g_autoptr (GStrvBuilder) words = begin (order, is_boot);

  g_strv_builder_add (words, is_boot ? "-cancelboot" : "-cancel");
  return end (order, words);
}

char **
gb_wpr_make_heap_setting (const GbRecordOrder *order, const char *setting)
{
  g_autoptr (GStrvBuilder) words = begin (order, FALSE);

  g_strv_builder_add_many (words, "-HeapTracingConfig", order->process, setting, NULL);
  return g_strv_builder_end (words);
}
