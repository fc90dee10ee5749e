/* The definitions of Regions of Interest files. Reference-counted, and immutable once it is shared. */
#pragma once

#include "model/base/gb-guid.h"
#include "model/base/gb-pattern.h"
#include "model/trace/gb-trace.h"

#define GB_NO_RULE G_MAXUINT32

typedef enum
{
  GB_RELATION_EQUALS,
  GB_RELATION_CONTAINS,
  GB_RELATION_LACKS,
  GB_RELATION_MATCHES,
} GbRelation;

typedef struct
{
  const char *field;
  const char *value;
  GbRelation relation;
  GbPattern *pattern;
} GbFieldTest;

typedef enum
{
  GB_ROLE_START,
  GB_ROLE_STOP,
  /* Those of a filter. */
  GB_ROLE_KEEP_IF_ANY,
  GB_ROLE_DROP_IF_ANY,
  GB_ROLE_KEEP_AFTER,
  GB_ROLE_DROP_AFTER,
  GB_ROLE_KEEP_BEFORE,
  GB_ROLE_DROP_BEFORE,
} GbRegionRole;

/* An event or another region that starts, stops or filters a region. */
typedef struct
{
  guint32 rule;
  GbRegionRole role;

  gboolean is_region;
  GbGuid guid;         /* of the provider, or of the region */
  gboolean takes_stop; /* of that region */

  gint32 id; /* each is -1 or NULL for any */
  gint32 version;
  gint32 opcode;
  gint32 task;
  const char *name;
  GArray *tests;

  const char *duration_field; /* then this end lies that far from the other */
  double ns_per_unit;
} GbRegionTrigger;

/* Index 0 is for the start event, or the inner region; 1 for the stop event, or the outer region. */
typedef struct
{
  const char *fields[2];
  GbPattern *patterns[2]; /* each may be NULL; else its first group is compared */
} GbFieldPair;

/* What two events must agree on. */
typedef struct
{
  gboolean is_given;
  gboolean thread;
  gboolean process;
  gboolean activity;
  GArray *fields; /* GbFieldPair */
} GbAgreement;

typedef struct
{
  const char *field; /* NULL if it depends on a region */
  const char *type;  /* may be NULL */
  gboolean uses_start;
  gboolean uses_stop;
  GbGuid region;
  const char *texts[2]; /* if that region is absent, and if it is present */
} GbNamePart;

typedef struct
{
  GbGuid guid;
  const char *name;
  const char *friendly_name;
  const char *file;
  guint32 parent; /* an earlier rule, or GB_NO_RULE */
  guint32 depth;
  gboolean is_container;
  guint32 first_trigger;
  guint32 n_triggers;
  GbAgreement ends;
  GbAgreement with_parent;
  GbAgreement with_itself;
  GArray *naming;      /* GbNamePart */
  GPtrArray *metadata; /* texts */
} GbRegionRule;

struct GbRegionRules
{
  GArray *rules;
  GArray *triggers;
  GPtrArray *notes; /* sentences on the regions that can never match */
  GStringChunk *texts;
  GPtrArray *patterns;
};

GbRegionRules *gb_region_rules_new (void);
GbRegionRules *gb_region_rules_ref (GbRegionRules *rules);
void gb_region_rules_unref (GbRegionRules *rules);
/* Before @trace is shared. @rules may be NULL. */
void gb_trace_set_regions (GbTrace *trace, GbRegionRules *rules);

/* An error names the file and the line, and nothing of that file is added. */
gboolean gb_region_rules_add_file (GbRegionRules *rules, const char *path, GError **error);
/* A file that cannot be read is only a note. @paths is NULL-terminated. */
void gb_region_rules_add_files (GbRegionRules *rules, char *const *paths);
gboolean gb_region_rules_add_data (GbRegionRules *rules, const char *name, const char *data, gsize size,
                                   GError **error);

/* Fails if one of their regular expressions has given up. */
gboolean gb_region_rules_check (const GbRegionRules *rules, GError **error);

static inline const GbRegionRule *
gb_region_rules_get (const GbRegionRules *rules, guint32 index)
{
  return &g_array_index (rules->rules, GbRegionRule, index);
}

static inline const GbRegionTrigger *
gb_region_rules_get_trigger (const GbRegionRules *rules, guint32 index)
{
  return &g_array_index (rules->triggers, GbRegionTrigger, index);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GbRegionRules, gb_region_rules_unref)
