//! Every public item of `stratiform-metaheur`.

use std::fmt::Debug;

use super::*;

has!(metaheur::consolidate::PreAntPolicy: Send + Sync + Clone + Debug + Catalogued + Default + Consolidator);
has!(metaheur::online::AntMeet: Send + Sync + Clone + Debug + Catalogued + Default + Policy);
has!(metaheur::online::AntSystemSearch: Send + Sync + Clone + Debug + Catalogued + Default + Policy);
has!(metaheur::online::Pma: Send + Sync + Clone + Debug + Catalogued + Default + Policy);
has!(metaheur::online::Ttsa: Send + Sync + Clone + Debug + Catalogued + Default + Policy);
has!(metaheur::online::TwoChoiceBfo: Send + Sync + Clone + Debug + Catalogued + Default + Policy);
has!(metaheur::place::Aco: Send + Sync + Clone + Debug + Default + Catalogued + Placer);
const _: () = {
    has!(metaheur::place::Auto: Send + Sync + Clone + Debug + Default + Placer + Catalogued);
    fn with_seeds(it: metaheur::place::Auto, seeds: impl IntoIterator<Item = Box<dyn Placer>>) -> metaheur::place::Auto { metaheur::place::Auto::with_seeds(it, seeds) }
};
has!(metaheur::place::Iac: Send + Sync + Clone + Debug + Default + Catalogued + Placer);
has!(metaheur::place::SaVne: Send + Sync + Clone + Debug + Default + Catalogued + Placer);
const _: () = {
    has!(metaheur::Auto: Send + Sync + Clone + Debug + Default + Planner + Catalogued);
    fn with_seeds(it: metaheur::Auto, seeds: impl IntoIterator<Item = Box<dyn Planner>>) -> metaheur::Auto { metaheur::Auto::with_seeds(it, seeds) }
};
has!(metaheur::GraspCcFed: Send + Sync + Clone + Debug + Catalogued + Default + Planner);
has!(metaheur::MosPso: Send + Sync + Clone + Debug + Catalogued + Default + Planner + metaheur::Search);
has!(metaheur::MrExact: Send + Sync + Clone + Debug + Catalogued + Default + Planner);
has!(metaheur::SecureGa: Send + Sync + Clone + Debug + Catalogued + Default + Planner + metaheur::Search);
const _: () = { fn new<S: metaheur::Search>(search: S) -> metaheur::Driven<S> { metaheur::Driven::new(search) } };
const _: () = {
    has!(metaheur::Driver<'static>: Debug);
    fn populate<'x>(it: &mut metaheur::Driver<'x>, size: usize, rng: &mut Rng) -> Result<metaheur::Population, metaheur::Stop> { metaheur::Driver::populate(it, size, rng) }
    fn blank<'x>(it: &mut metaheur::Driver<'x>, size: usize) -> Result<metaheur::Population, metaheur::Stop> { metaheur::Driver::blank(it, size) }
    fn evaluate_all<'x>(it: &mut metaheur::Driver<'x>, population: &mut metaheur::Population, members: std::ops::Range<usize>) -> Result<(), metaheur::Stop> { metaheur::Driver::evaluate_all(it, population, members) }
    fn stand_at<'x>(it: &mut metaheur::Driver<'x>, genes: &[u32]) -> Result<Score, metaheur::Stop> { metaheur::Driver::stand_at(it, genes) }
    fn position<'x, 's>(it: &'s metaheur::Driver<'x>) -> &'s [u32] { metaheur::Driver::position(it) }
    fn try_move<'x>(it: &mut metaheur::Driver<'x>, choices: &[(usize, u32)]) -> Result<Score, metaheur::Stop> { metaheur::Driver::try_move(it, choices) }
    fn make_move<'x>(it: &mut metaheur::Driver<'x>, choices: &[(usize, u32)]) { metaheur::Driver::make_move(it, choices) }
    fn space<'a>(it: &metaheur::Driver<'a>) -> &'a dyn metaheur::Space { metaheur::Driver::space(it) }
    fn choices<'s, 'a>(it: &'s metaheur::Driver<'a>) -> &'s [u32] { metaheur::Driver::choices(it) }
    fn guide<'s, 'a>(it: &'s mut metaheur::Driver<'a>) -> Option<&'s mut (dyn metaheur::Guide + 'a)> { metaheur::Driver::guide(it) }
    fn spent<'a>(it: &metaheur::Driver<'a>) -> f64 { metaheur::Driver::spent(it) }
    fn check<'a>(it: &metaheur::Driver<'a>) -> Result<(), metaheur::Stop> { metaheur::Driver::check(it) }
    fn draw<'a>(it: &metaheur::Driver<'a>, number: usize, genes: &mut [u32], rng: &mut Rng) { metaheur::Driver::draw(it, number, genes, rng) }
    fn randomise<'a>(it: &metaheur::Driver<'a>, genes: &mut [u32], rng: &mut Rng) { metaheur::Driver::randomise(it, genes, rng) }
    fn evaluate<'a>(it: &mut metaheur::Driver<'a>, genes: &[u32]) -> Result<Score, metaheur::Stop> { metaheur::Driver::evaluate(it, genes) }
};
const _: () = {
    has!(metaheur::Population: Send + Sync + Clone + Debug);
    fn size(it: &metaheur::Population) -> usize { metaheur::Population::size(it) }
    fn genes(it: &metaheur::Population, member: usize) -> &[u32] { metaheur::Population::genes(it, member) }
    fn genes_mut(it: &mut metaheur::Population, member: usize) -> &mut [u32] { metaheur::Population::genes_mut(it, member) }
    fn fitness(it: &metaheur::Population, member: usize) -> Score { metaheur::Population::fitness(it, member) }
    fn objectives(it: &metaheur::Population, member: usize) -> &[f64] { metaheur::Population::objectives(it, member) }
    fn best(it: &metaheur::Population) -> usize { metaheur::Population::best(it) }
    fn worst(it: &metaheur::Population) -> usize { metaheur::Population::worst(it) }
    fn copy_from(it: &mut metaheur::Population, member: usize, other: &metaheur::Population, source: usize) { metaheur::Population::copy_from(it, member, other, source) }
};
has!(metaheur::CoralReef: Send + Sync + Clone + Debug + Catalogued + Default + Planner + metaheur::Search);
has!(metaheur::Icro: Send + Sync + Clone + Debug + Catalogued + Default + Planner + metaheur::Search);
has!(metaheur::Mfo: Send + Sync + Clone + Debug + Catalogued + Default + Planner + metaheur::Search);
has!(metaheur::Tga: Send + Sync + Clone + Debug + Catalogued + Default + Planner + metaheur::Search);
has!(metaheur::WildHorse: Send + Sync + Clone + Debug + Catalogued + Default + Planner + metaheur::Search);
has!(metaheur::De: Send + Sync + Clone + Debug + Catalogued + Default + Planner + metaheur::Search);
has!(metaheur::Ga: Send + Sync + Clone + Debug + Catalogued + Default + Planner + metaheur::Search);
has!(metaheur::Idea: Send + Sync + Clone + Debug + Catalogued + Default + Planner + metaheur::Search);
has!(metaheur::Nsga2: Send + Sync + Clone + Debug + Catalogued + Default + Planner + metaheur::Search);
has!(metaheur::Iwholf: Send + Sync + Clone + Debug + Catalogued + Default + Planner + metaheur::Search);
const _: () = {
    has!(metaheur::Memetic: Send + Sync + Clone + Debug + Catalogued + Default + Planner + metaheur::Search);
    fn with_seeds(it: metaheur::Memetic, seeds: impl IntoIterator<Item = Box<dyn Planner>>) -> metaheur::Memetic { metaheur::Memetic::with_seeds(it, seeds) }
};
has!(metaheur::MoCpso: Send + Sync + Clone + Debug + Catalogued + Default + Planner + metaheur::Search);
has!(metaheur::Sapso: Send + Sync + Clone + Debug + Catalogued + Default + Planner + metaheur::Search);
has!(metaheur::HillClimbing: Send + Sync + Clone + Debug + Catalogued + Default + Planner + metaheur::Search);
has!(metaheur::RandomSearch: Send + Sync + Clone + Debug + Catalogued + Default + Planner + metaheur::Search);
has!(metaheur::Tabu: Send + Sync + Clone + Debug + Catalogued + Default + Planner + metaheur::Search);
has!(metaheur::Gsa: Send + Sync + Clone + Debug + Catalogued + Default + Planner + metaheur::Search);
has!(metaheur::Harmony: Send + Sync + Clone + Debug + Catalogued + Default + Planner + metaheur::Search);
has!(metaheur::Sa: Send + Sync + Clone + Debug + Catalogued + Default + Planner + metaheur::Search);
const _: () = {
    fn _object(_: &dyn metaheur::Search) {}
    fn start<'s, T: metaheur::Search>(it: &'s T, driver: &mut metaheur::Driver<'_>, rng: &mut Rng) -> Result<Box<dyn metaheur::Step + 's>, metaheur::Stop> { T::start(it, driver, rng) }
    fn nanos<T: metaheur::Search>(it: &T, space: &dyn metaheur::Space) -> f64 { T::nanos(it, space) }
    fn solve<T: metaheur::Search>(it: &T, space: &dyn metaheur::Space, run: &mut Run) -> Result<metaheur::Solutions, Error> { T::solve(it, space, run) }
};
const _: () = {
    fn _object(_: &dyn metaheur::Step) {}
    fn step<T: metaheur::Step>(it: &mut T, driver: &mut metaheur::Driver<'_>, rng: &mut Rng) -> Result<(), metaheur::Stop> { T::step(it, driver, rng) }
};
const _: () = {
    has!(metaheur::Stop: Send + Sync + Clone + Debug);
    fn exhausted() -> metaheur::Stop { metaheur::Stop::exhausted() }
};
const _: () = {
    has!(metaheur::Solution: Send + Sync + Clone + Debug + PartialEq);
    fn genes(it: &metaheur::Solution) -> &[u32] { metaheur::Solution::genes(it) }
    fn score(it: &metaheur::Solution) -> Score { metaheur::Solution::score(it) }
    fn objectives(it: &metaheur::Solution) -> &[f64] { metaheur::Solution::objectives(it) }
};
const _: () = {
    has!(metaheur::Solutions: Send + Sync + Clone + Debug + PartialEq);
    fn best(it: &metaheur::Solutions) -> Option<&metaheur::Solution> { metaheur::Solutions::best(it) }
    fn all(it: &metaheur::Solutions) -> &[metaheur::Solution] { metaheur::Solutions::all(it) }
};
const _: () = {
    has!(metaheur::Change: Send + Sync + Clone + Debug);
    fn gene(it: &metaheur::Change) -> usize { metaheur::Change::gene(it) }
    fn before(it: &metaheur::Change) -> u32 { metaheur::Change::before(it) }
    fn after(it: &metaheur::Change) -> u32 { metaheur::Change::after(it) }
};
const _: () = {
    has!(metaheur::Evaluation: Send + Sync + Clone + Copy + Debug);
    fn new(score: Score) -> metaheur::Evaluation { metaheur::Evaluation::new(score) }
    fn with_fitness(it: metaheur::Evaluation, fitness: Score) -> metaheur::Evaluation { metaheur::Evaluation::with_fitness(it, fitness) }
    fn score(it: &metaheur::Evaluation) -> Score { metaheur::Evaluation::score(it) }
    fn fitness(it: &metaheur::Evaluation) -> Score { metaheur::Evaluation::fitness(it) }
};
const _: () = {
    fn _object(_: &dyn metaheur::Evaluator) {}
    fn evaluate<T: metaheur::Evaluator>(it: &mut T, genes: &[u32], objectives: &mut [f64]) -> metaheur::Evaluation { T::evaluate(it, genes, objectives) }
    fn try_move<T: metaheur::Evaluator>(it: &mut T, b: &[u32], c: &[metaheur::Change], d: &mut [f64]) -> Option<metaheur::Evaluation> { T::try_move(it, b, c, d) }
    fn make_move<T: metaheur::Evaluator>(it: &mut T, b: &[u32], c: &[metaheur::Change]) { T::make_move(it, b, c) }
};
const _: () = {
    fn _object(_: &dyn metaheur::Guide) {}
    fn restart<T: metaheur::Guide>(it: &mut T) { T::restart(it) }
    fn costs<T: metaheur::Guide>(it: &mut T, gene: usize, c: &mut [f64]) { T::costs(it, gene, c) }
    fn choose<T: metaheur::Guide>(it: &mut T, gene: usize, choice: u32) { T::choose(it, gene, choice) }
};
const _: () = {
    fn _object(_: &dyn metaheur::Space) {}
    fn genes<T: metaheur::Space>(it: &T) -> usize { T::genes(it) }
    fn choices<T: metaheur::Space>(it: &T, gene: usize) -> u32 { T::choices(it, gene) }
    fn evaluator<T: metaheur::Space>(it: &T) -> Box<dyn metaheur::Evaluator + '_> { T::evaluator(it) }
    fn objectives<T: metaheur::Space>(it: &T) -> usize { T::objectives(it) }
    fn is_front<T: metaheur::Space>(it: &T) -> bool { T::is_front(it) }
    fn starts<T: metaheur::Space>(it: &T) -> &[Vec<u32>] { T::starts(it) }
    fn place<T: metaheur::Space>(it: &T, b: usize, choice: u32) -> usize { T::place(it, b, choice) }
    fn choice<T: metaheur::Space>(it: &T, gene: usize, place: usize) -> Option<u32> { T::choice(it, gene, place) }
    fn load<T: metaheur::Space>(it: &T, b: usize, c: u32) -> f64 { T::load(it, b, c) }
    fn guide<T: metaheur::Space>(it: &T) -> Option<Box<dyn metaheur::Guide + '_>> { T::guide(it) }
    fn evaluation_nanos<T: metaheur::Space>(it: &T) -> f64 { T::evaluation_nanos(it) }
    fn move_nanos<T: metaheur::Space>(it: &T) -> f64 { T::move_nanos(it) }
};
has!(metaheur::Abc: Send + Sync + Clone + Debug + Catalogued + Default + Planner + metaheur::Search);
has!(metaheur::Aco: Send + Sync + Clone + Debug + Catalogued + Default + Planner + metaheur::Search);
has!(metaheur::Bfo: Send + Sync + Clone + Debug + Catalogued + Default + Planner + metaheur::Search);
has!(metaheur::BinaryPso: Send + Sync + Clone + Debug + Catalogued + Default + Planner + metaheur::Search);
has!(metaheur::Cuckoo: Send + Sync + Clone + Debug + Catalogued + Default + Planner + metaheur::Search);
has!(metaheur::Pso: Send + Sync + Clone + Debug + Catalogued + Default + Planner + metaheur::Search);
has!(metaheur::PsoCogent: Send + Sync + Clone + Debug + Catalogued + Default + Planner + metaheur::Search);
const _: () = { fn consolidators() -> Vec<Algorithm<dyn Consolidator>> { metaheur::consolidators() } };
const _: () = { fn placers() -> Vec<Algorithm<dyn Placer>> { metaheur::placers() } };
const _: () = { fn planners() -> Vec<Algorithm<dyn Planner>> { metaheur::planners() } };
const _: () = { fn policies() -> Vec<Algorithm<dyn Policy>> { metaheur::policies() } };
