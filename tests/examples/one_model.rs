//! A program that names one shipped model, for the test that it links no other.

fn main() {
    println!("{:?}", sprig_core::Model::open(std::hint::black_box(sprig_models::EN)));
}
