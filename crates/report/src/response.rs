//! What is shown of a response: its answer, and all that it assumed.

use serde_json::Value;
use stratiform::Response;
use stratiform::front::Detail;
use stratiform::model::Goal;

use crate::Report;
use crate::lead::Lead;
use crate::page::capitalised;
use crate::summary::maker;
use crate::waits::Waits;

impl Report {
    /// Adds all that there is to show of a response: the answer, its warnings, its notes and its conditions.
    #[must_use]
    pub fn with_response(mut self, response: &Response) -> Self {
        self = self.with_sentence(format!("{}.", capitalised(&maker(response))));
        match response.detail() {
            Some(Detail::Schedule(scheduled)) => {
                let (goal, answer) = (&scheduled.goal, &scheduled.answer);
                if let Some(risk) = &scheduled.risk {
                    let target = scheduled.simulated.as_ref().map_or(goal.deadline(), |simulated| simulated.target);
                    let target = target.map(|time| Goal::default().with_deadline(time));
                    self = self.with_risk(risk, &target.unwrap_or_default());
                }
                self.add_waits(response);
                self = self.with_schedule(scheduled.problem(), goal, answer);
                let lead = Lead::of_scheduled(scheduled);
                let waits = Waits::new(response).filter(|_| lead.holds);
                // A status that holds on paper alone must not stand beside a poor chance.
                if answer.status().is_success() && !lead.holds {
                    self.facts.retain(|(name, _)| name != "Status");
                }
                self.lead = Some(lead.with_waits(waits.as_ref()));
                self = self.with_curve(goal, answer, &response.improvements(), response.evaluations.unwrap_or(0));
            }
            Some(Detail::Placement(placed)) => self = self.with_placement(placed),
            Some(Detail::Centre(done)) => self = self.with_consolidation(done),
            _ => self.add_fact("Status", response.status),
        }
        for note in &response.notes {
            if !self.sentences.contains(note) {
                self.sentences.push(note.clone());
            }
        }
        self.warnings.extend(response.warnings.iter().map(|warning| format!("Warning: {warning}")));

        let options = response.conditions.iter().map(|(name, value)| {
            let value = match value {
                Value::Bool(is_on) => if *is_on { "on" } else { "off" }.to_owned(),
                Value::String(text) => text.clone(),
                _ => value
                    .as_f64()
                    .filter(|_| value.is_f64())
                    .map_or_else(|| value.to_string(), |number| number.to_string()),
            };
            format!("{} {value}", name.replace('_', " "))
        });
        let options = options.collect::<Vec<_>>().join("; ");
        self.sentences.extend((!options.is_empty()).then(|| format!("Conditions: {options}.")));
        self
    }
}
