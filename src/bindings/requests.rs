//! The parts of requests that several jobs share.

use std::path::Path;

use super::options::Options;
use crate::Context;
use crate::adapters::drawing::picture::Showing;
use crate::engine::generate::Wishes;
use crate::engine::solver::{RuleSet, RuleSetError};
use crate::error::{Error, Result};
use crate::jobs::ImportRequest;
use crate::jobs::export::ExportOptions;
use crate::jobs::generate::{GenerateRequest, read_mask};
use crate::jobs::pick::Draw;
use crate::jobs::selection::Selection;

impl Options {
    pub(super) fn import(&mut self) -> Result<ImportRequest> {
        Ok(ImportRequest {
            paths: self.many("paths")?,
            column: self.one("column")?,
            shard: self.one("shard")?,
            strict: self.flag("strict")?,
        })
    }

    /// `rules` less those of `without`.
    pub(super) fn rule_set(&mut self) -> Result<RuleSet> {
        let wrong = |error: RuleSetError| Error::Request(error.to_string());
        let rules: RuleSet = self.many::<String>("rules")?.join(",").parse().map_err(wrong)?;
        match self.many::<String>("without")?.join(",").as_str() {
            "" => Ok(rules),
            without => rules.without(without).map_err(wrong),
        }
    }

    pub(super) fn selection(&mut self) -> Result<Selection> {
        self.rest()
    }

    pub(super) fn draw(&mut self) -> Result<Draw> {
        Ok(Draw {
            exclude: self.many("exclude")?,
            unused: self.flag("unused")?,
            seed: self.one("seed")?.unwrap_or_default(),
            selection: self.selection()?,
        })
    }

    pub(super) fn export(&mut self) -> Result<ExportOptions> {
        Ok(ExportOptions {
            format: self.choice("format")?,
            out: self.one("out")?,
            with_path: self.flag("with_path")?,
            disguise: self.one("disguise")?,
            title: self.one("title")?,
            paper: self.one("paper")?,
            per_page: self.one("per_page")?,
            solutions_per_page: self.one("solutions_per_page")?,
            front: self.one("front")?,
            font: self.one("font")?,
            showing: if self.flag("solutions")? { Showing::Solution } else { Showing::Givens },
            size: self.one("size")?,
        })
    }

    pub(super) fn generate(&mut self, context: &Context) -> Result<GenerateRequest> {
        let mask = self.one::<String>("mask")?;
        let wishes = Wishes {
            symmetry: self.choice("symmetry")?.unwrap_or_default(),
            clues: self.range("clues")?,
            mask: mask.map(|text| read_mask(&text, Path::new(""), context)).transpose()?,
            tier: self.choice("tier")?,
            rating: self.range("rating")?,
            scale: self.choice("scale")?.unwrap_or_default(),
            effort: self.range("effort")?,
            hardest: self.rules("hardest")?.concat(),
            needs: self.rules("needs")?,
            rules: self.one("rules")?,
            ..Wishes::default()
        };
        let count = self.count("count")?.unwrap_or(1) as u64;
        Ok(GenerateRequest { count, seed: self.one("seed")?, wishes, timeout: self.timeout()? })
    }
}
