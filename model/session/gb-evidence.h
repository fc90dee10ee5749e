/* Shows the rows that a finding measured. */
#pragma once

#include "model/analysis/rules/gb-findings.h"
#include "model/session/gb-workspace.h"

/* Built in, even if the user has a preset of that name: that might hide the rows. */
GbPreset *gb_evidence_make_preset (const GbEvidence *evidence, const GbLibrary *library);

/* Its range, with a margin if that changes no number. */
GbRange gb_evidence_get_view_range (const GbEvidence *evidence);

/* Switches to a tab with the evidence of @finding, which must have some. It reuses the tab from last time,
 * unless the user has changed it. */
GbTab *gb_evidence_open (GbWorkspace *workspace, const GbFinding *finding);

/* A leak's filter spells out a stack, which symbols rename. So this updates the tabs from gb_evidence_open()
 * with the filters of @findings, unless the user has changed them. */
void gb_evidence_renew_tabs (GbWorkspace *workspace, const GbFindings *findings);
