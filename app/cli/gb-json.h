/* Shorthands for json-glib's builder. */
#pragma once

#include <json-glib/json-glib.h>
#include <stdio.h>

#include "model/store/gb-chunk.h"

static inline void
gb_json_add_number (JsonBuilder *json, const char *name, gint64 number)
{
  json_builder_set_member_name (json, name);
  if (number != GB_NULL)
    json_builder_add_int_value (json, number);
  else
    json_builder_add_null_value (json);
}

static inline void
gb_json_add_text (JsonBuilder *json, const char *name, const char *text)
{
  g_autofree char *valid = text != NULL ? g_utf8_make_valid (text, -1) : NULL;

  json_builder_set_member_name (json, name);
  if (valid != NULL)
    json_builder_add_string_value (json, valid);
  else
    json_builder_add_null_value (json);
}

static inline void
gb_json_add_boolean (JsonBuilder *json, const char *name, gboolean value)
{
  json_builder_add_boolean_value (json_builder_set_member_name (json, name), value);
}

static inline void
gb_json_begin_array (JsonBuilder *json, const char *name)
{
  json_builder_begin_array (json_builder_set_member_name (json, name));
}

static inline void
gb_json_print (JsonBuilder *json)
{
  g_autoptr (JsonNode) root = json_builder_get_root (json);
  g_autofree char *text = json_to_string (root, TRUE);

  puts (text);
}
